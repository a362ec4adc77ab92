<!-- The UR5e with a gripper, and a pad 8 mm below the gripper's tip in the nominal pose. -->
<mujoco model="UR5e at a pad">
  <asset>
    <model name="tool" file="gripper.xml"/>
  </asset>
  <include file="../../../models/ur5e/arm.xml"/>
  <option cone="elliptic"/>
  <extension>
    <plugin plugin="jcbsim.surface">
      <instance name="pad"><config key="stiffness" value="1e6"/></instance>
    </plugin>
  </extension>
  <worldbody>
    <geom name="pad" type="box" pos="-0.49 -0.13 0.31" size="0.05 0.05 0.02" priority="1" friction="0.3"/>
  </worldbody>
  <sensor>
    <plugin name="pad" instance="pad" objtype="geom" objname="pad"/>
  </sensor>
</mujoco>
