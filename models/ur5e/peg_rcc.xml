<!-- peg.xml on a remote-centre compliance: springs let the peg shift sideways, and tilt about its
     own end. A force there only shifts it, and a moment only tilts it. The rates are assumed. -->
<mujoco model="peg on a remote-centre compliance">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="cylinder" fromto="0 0 0 0 0 0.045" size="0.028" mass="0.3" conaffinity="0"
          rgba="0.85 0.60 0.15 1"/>
    <body name="peg">
      <joint name="shift_x" type="slide" axis="1 0 0" stiffness="4000" damping="40"/>
      <joint name="shift_y" type="slide" axis="0 1 0" stiffness="4000" damping="40"/>
      <joint name="tilt_x" pos="0 0 0.12" axis="1 0 0" stiffness="30" damping="0.1"/>
      <joint name="tilt_y" pos="0 0 0.12" axis="0 1 0" stiffness="30" damping="0.1"/>
      <geom type="cylinder" fromto="0 0 0.05 0 0 0.12" size="0.01" mass="0.2" conaffinity="0"
            rgba="0.80 0.15 0.15 1"/>
      <body name="tip" pos="0 0 0.12"/>
    </body>
  </worldbody>
</mujoco>
