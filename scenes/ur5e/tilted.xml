<!-- The UR5e with a probe, and a plate that `slab.roll` and `slab.pitch` tilt about the point where a
     wipe begins. It stands high enough for 5° any way. -->
<mujoco model="UR5e at a tilted plate">
  <asset>
    <model name="tool" file="../../models/ur5e/probe.xml"/>
  </asset>
  <include file="../../models/ur5e/arm.xml"/>
  <include file="../studio.xml"/>
  <option cone="elliptic"/>
  <statistic center="-0.3 0 0.2" extent="1.1"/>

  <extension>
    <plugin plugin="jcbsim.surface">
      <instance name="hard"><config key="stiffness" value="1e6"/></instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="slab" pos="-0.49 -0.12 0.08">
      <geom name="plate" type="box" pos="0 0.09 -0.01" size="0.26 0.35 0.01" priority="1"
            friction="0.5" rgba="0.76 0.60 0.40 1"/>
    </body>
  </worldbody>

  <sensor>
    <plugin name="plate" instance="hard" objtype="geom" objname="plate"/>
  </sensor>
</mujoco>
