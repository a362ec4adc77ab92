<!-- Two bipeds side by side, each with a box in the way of its right foot. -->
<mujoco model="two bipeds and two boxes">
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="../studio.xml"/>
  <statistic center="0.2 0 0.25" extent="1.1"/>

  <asset>
    <model name="biped" file="../../models/biped/biped.xml"/>
  </asset>

  <default>
    <default class="box">
      <geom type="box" size="0.03 0.05 0.04" rgba="0.35 0.50 0.70 1"/>
    </default>
  </default>

  <worldbody>
    <frame pos="0 0.3 0">
      <attach model="biped" prefix="soft_"/>
      <body name="soft_box" pos="0.255 -0.07 0.04"><geom class="box"/></body>
    </frame>
    <frame pos="0 -0.3 0">
      <attach model="biped" prefix="rigid_"/>
      <body name="rigid_box" pos="0.255 -0.07 0.04"><geom class="box"/></body>
    </frame>
  </worldbody>
</mujoco>
