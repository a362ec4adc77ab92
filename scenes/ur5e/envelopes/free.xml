<!-- The UR5e with a gripper, and nothing to run into. -->
<mujoco model="UR5e in free space">
  <asset>
    <model name="tool" file="gripper.xml"/>
  </asset>
  <include file="../../../models/ur5e/arm.xml"/>
</mujoco>
