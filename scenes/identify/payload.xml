<!-- 2 kg, with its centre off the flange's axis. -->
<mujoco model="payload">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="box" pos="0.02 -0.03 0.08" size="0.05 0.04 0.08" mass="2" conaffinity="0"
          rgba="0.80 0.55 0.15 1"/>
  </worldbody>
</mujoco>
