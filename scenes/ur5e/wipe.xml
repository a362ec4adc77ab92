<!-- The UR5e wipes the plate by itself, in any program that has loaded the plugin. -->
<mujoco model="UR5e wipes">
  <asset>
    <model name="tool" file="../../models/ur5e/probe.xml"/>
  </asset>
  <include file="plate.xml.inc"/>
  <custom>
    <text name="arm" data="tool tip=0,0,0.1; payload mass=0.5 centre=0,0,0.025;
      move to=20deg,-80deg,100deg,-110deg,-90deg,0 time=1.2 zone=0.2;
      line to=-0.49,-0.3,0.023 time=1.2;
      wipe force=10 length=0.6 speed=0.1 strokes=4"/>
  </custom>
</mujoco>
