<!-- The UR5e with a tool that sways. -->
<mujoco model="swaying_arm">
  <asset>
    <model name="tool" file="sprung_mass.xml"/>
  </asset>
  <include file="../ur5e/arm.xml"/>
  <include file="../../scenes/studio.xml"/>
</mujoco>
