<!-- Nothing on the flange. -->
<mujoco model="no_tool">
  <option timestep="0.0005" integrator="implicitfast"/>
  <worldbody/>
</mujoco>
