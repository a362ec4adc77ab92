<!-- Two of free.xml, side by side. -->
<mujoco model="two UR5e in free space">
  <option timestep="0.0005" integrator="implicitfast"/>
  <asset>
    <model name="arm" file="free.xml"/>
  </asset>
  <worldbody>
    <frame pos="0 -1.2 0"><attach model="arm" prefix="told_"/></frame>
    <frame pos="0 1.2 0"><attach model="arm" prefix="learning_"/></frame>
  </worldbody>
</mujoco>
