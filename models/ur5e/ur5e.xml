<!-- The bare UR5e. To give it a tool, copy this file and name another model as "tool". -->
<mujoco model="ur5e">
  <asset>
    <model name="tool" file="no_tool.xml"/>
  </asset>
  <include file="arm.xml"/>
</mujoco>
