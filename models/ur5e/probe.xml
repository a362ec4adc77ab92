<!-- A 0.5 kg tool with a round tip 100 mm from the flange. Its world frame is the flange's. -->
<mujoco model="probe">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="cylinder" fromto="0 0 0 0 0 0.05" size="0.028" mass="0.5" conaffinity="0"
          rgba="0.16 0.16 0.18 1"/>
    <geom type="cylinder" fromto="0 0 0.05 0 0 0.09" size="0.006" mass="0" contype="0"
          conaffinity="0" rgba="0.84 0.85 0.87 1"/>
    <geom name="tip" pos="0 0 0.09" size="0.01" mass="0" conaffinity="0" rgba="0.80 0.15 0.15 1"/>
    <!-- A body, so that a scenario can push the tip itself. -->
    <body name="tip" pos="0 0 0.1"/>
  </worldbody>
</mujoco>
