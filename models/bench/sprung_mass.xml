<!-- A tool for the UR5e: 0.5 kg that can sway sideways at 5 Hz, with a damping ratio of 0.5%. -->
<mujoco model="sprung_mass">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="cylinder" fromto="0 0 0 0 0 0.1" size="0.002" mass="0" contype="0" conaffinity="0"
          rgba="0.84 0.85 0.87 1"/>
    <body name="mass" pos="0 0 0.12">
      <joint name="sway_x" type="slide" axis="1 0 0" stiffness="493.5" damping="0.157"/>
      <joint name="sway_y" type="slide" axis="0 1 0" stiffness="493.5" damping="0.157"/>
      <geom size="0.025" mass="0.5" contype="0" conaffinity="0" rgba="0.85 0.42 0.10 1"/>
    </body>
  </worldbody>
</mujoco>
