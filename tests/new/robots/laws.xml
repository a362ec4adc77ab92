<!-- One lever for each kind of actuator, with what gets in a drive's way: a position servo as the
     top default, gears, odd and missing names, frames that MuJoCo would reorder, and an include. -->
<mujoco model="laws &amp; levers">
  <option timestep="0.004" integrator="RK4"/>
  <default>
    <position kp="40" kv="1.5" forcerange="-8 8"/>
    <joint axis="0 1 0" armature="0.004" damping="0.05"/>
    <geom type="capsule" fromto="0 0 0 0.15 0 0" size="0.02" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <frame pos="0 0.1 0" euler="0 0 30">
      <body><joint name="it's: &quot;odd&quot; #1" range="-60 60"/><geom/></body>
    </frame>
    <body pos="0 0.2 0"><joint name="geared" frictionloss="0.03"/><geom/></body>
    <frame pos="0 0.3 0">
      <body><joint name="wheel" axis="0 0 1"/><geom/></body>
    </frame>
    <body pos="0 0.4 0"><joint name="rate" actuatorfrcrange="-3 3"/><geom/></body>
    <body pos="0 0.5 0">
      <joint name="lift" type="slide" axis="0 0 1" range="-0.2 0.2" armature="0.5"/><geom/>
      <body pos="0.15 0 0"><joint type="ball" damping="0.01"/><geom fromto="0 0 0 0 0 -0.1"/></body>
    </body>
    <body pos="0 0.6 0"><joint name="torque" axis="0 0 1"/><geom/></body>
    <body pos="0 0.7 0"><joint name="lagged"/><geom/></body>
  </worldbody>
  <include file="laws_actuators.xml.inc"/>
  <sensor>
    <jointpos name="bus" joint="wheel"/>
  </sensor>
  <keyframe>
    <key name="bent" qpos="0.123456789 0.1 0 0.2 0.05 1 0 0 0 0 0" act="0.2 0"
         ctrl="0.123456789 -0.3 0 0 0.05 0 0"/>
  </keyframe>
</mujoco>
