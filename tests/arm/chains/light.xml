<!-- Its joints' friction is large beside the force of a wipe, so it needs a quick force loop. -->
<mujoco model="light">
  <default>
    <geom type="capsule" size="0.01" mass="0.1" fromto="0 0 0 0 0 -0.15"/>
    <joint axis="0 1 0" range="-150 150" armature="0.05" frictionloss="0.5"/>
    <motor ctrlrange="-500 500"/>
  </default>
  <worldbody>
    <body name="mount" pos="0 0 0.4">
      <joint name="roll" axis="1 0 0" range="-90 90"/>
      <geom fromto="-0.1 0 0 0 0 0"/>
      <body name="upper">
        <joint name="swing" range="-90 90"/>
        <geom/>
        <body name="lower" pos="0 0.03 -0.15">
          <joint name="bend"/>
          <geom mass="0.04"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="roll" joint="roll"/>
    <motor name="swing" joint="swing"/>
    <motor name="bend" joint="bend"/>
  </actuator>
</mujoco>
