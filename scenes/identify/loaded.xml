<!-- The UR5e with a payload. -->
<mujoco model="loaded">
  <asset>
    <model name="tool" file="payload.xml"/>
  </asset>
  <include file="../../models/ur5e/arm.xml"/>
</mujoco>
