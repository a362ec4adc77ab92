<!-- The UR5e with models/ur5e/peg.xml, above the hole. -->
<mujoco model="UR5e at a hole">
  <asset>
    <model name="tool" file="../../models/ur5e/peg.xml"/>
    <model name="hole" file="hole.xml"/>
  </asset>
  <include file="../../models/ur5e/arm.xml"/>
  <option cone="elliptic"/>
  <worldbody>
    <attach model="hole" prefix=""/>
  </worldbody>
</mujoco>
