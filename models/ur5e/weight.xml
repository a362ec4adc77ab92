<!-- A 2 kg payload whose centre is 100 mm from the flange. Its world frame is the flange's. -->
<mujoco model="weight">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="cylinder" fromto="0 0 0 0 0 0.07" size="0.012" mass="0" conaffinity="0"
          rgba="0.84 0.85 0.87 1"/>
    <geom pos="0 0 0.1" size="0.04" mass="2" conaffinity="0" rgba="0.16 0.16 0.18 1"/>
    <body name="tip" pos="0 0 0.1"/>
  </worldbody>
</mujoco>
