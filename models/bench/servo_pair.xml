<!-- Two of servo.xml, as a_ and b_, to show a remedy beside its opposite. -->
<mujoco model="servo_pair">
  <option timestep="0.0005" integrator="implicitfast"/>
  <asset>
    <model name="rig" file="servo.xml"/>
  </asset>
  <worldbody>
    <frame pos="0 0.25 0">
      <attach model="rig" prefix="a_"/>
    </frame>
    <frame pos="0 -0.25 0">
      <attach model="rig" prefix="b_"/>
    </frame>
  </worldbody>
</mujoco>
