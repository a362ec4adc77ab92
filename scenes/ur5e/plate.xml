<!-- The UR5e with a probe, and a hard plate whose top is 20 mm above the base. -->
<mujoco model="UR5e at a plate">
  <asset>
    <model name="tool" file="../../models/ur5e/probe.xml"/>
  </asset>
  <include file="plate.xml.inc"/>
</mujoco>
