<!-- The UR5e with a probe, and a hard dome that rises 29 mm out of the plate. -->
<mujoco model="UR5e at a dome">
  <asset>
    <model name="tool" file="../../models/ur5e/probe.xml"/>
  </asset>
  <include file="plate.xml.inc"/>
  <worldbody>
    <!-- `mound.yaw` turns it about the point where a wipe begins. -->
    <body name="mound" pos="-0.49 -0.12 0">
      <geom name="dome" type="ellipsoid" pos="0 0.12 0.019" size="0.13 0.2 0.03" priority="1"
            friction="0.2" rgba="0.55 0.62 0.70 1"/>
    </body>
  </worldbody>
  <sensor>
    <plugin name="dome" instance="hard" objtype="geom" objname="dome"/>
  </sensor>
</mujoco>
