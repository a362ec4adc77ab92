<mujoco>
  <actuator>
    <position joint="it's: &quot;odd&quot; #1" inheritrange="1"/>
    <position name="geared" joint="geared" gear="-3" kp="5" kv="0.1" forcerange="-2 2"/>
    <velocity name="wheel" joint="wheel" kv="0.5" ctrlrange="-30 30"/>
    <intvelocity name="rate" joint="rate" actrange="-1 1"/>
    <position name="lift" joint="lift" kp="2000" kv="60" forcerange="-50 50"/>
    <motor name="torque" joint="torque" gear="0.2" ctrlrange="-1 1"/>
    <position name="lagged" joint="lagged" timeconst="0.05"/>
  </actuator>
</mujoco>
