<!-- The UR5e with a probe, and a hard pad without friction, 3 mm below the tip in the nominal pose. -->
<mujoco model="UR5e at a slick pad">
  <asset>
    <model name="tool" file="../../models/ur5e/probe.xml"/>
  </asset>
  <include file="plate.xml.inc"/>
  <worldbody>
    <geom name="pad" type="box" pos="-0.49 -0.13 0.2025" size="0.03 0.03 0.1825" priority="1"
          condim="1" rgba="0.55 0.62 0.70 1"/>
  </worldbody>
  <sensor>
    <plugin name="pad" instance="hard" objtype="geom" objname="pad"/>
  </sensor>
</mujoco>
