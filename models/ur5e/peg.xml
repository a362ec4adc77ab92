<!-- A 0.5 kg tool with a peg of 20 mm that ends 120 mm from the flange. Its world frame is the
     flange's. -->
<mujoco model="peg">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="cylinder" fromto="0 0 0 0 0 0.05" size="0.028" mass="0.3" conaffinity="0"
          rgba="0.16 0.16 0.18 1"/>
    <body name="peg">
      <geom type="cylinder" fromto="0 0 0.05 0 0 0.12" size="0.01" mass="0.2" conaffinity="0"
            rgba="0.80 0.15 0.15 1"/>
      <body name="tip" pos="0 0 0.12"/>
    </body>
  </worldbody>
</mujoco>
