<!-- A tool whose mass lies off its axis, and short of its tip. Its world frame is the flange's. -->
<mujoco model="gripper">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody>
    <geom type="box" pos="0.02 0 0.06" size="0.06 0.04 0.06" mass="2" conaffinity="0"
          rgba="0.16 0.16 0.18 1"/>
    <geom type="capsule" fromto="0 0 0.12 0 0 0.142" size="0.008" mass="0" conaffinity="0"
          rgba="0.84 0.85 0.87 1"/>
    <body name="tip" pos="0 0 0.15"/>
  </worldbody>
</mujoco>
