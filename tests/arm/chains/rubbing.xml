<!-- The first link stands in its fixed base, which MuJoCo takes for a contact. -->
<mujoco model="rubbing">
  <default><geom type="capsule" size="0.02"/></default>
  <worldbody>
    <body name="base">
      <geom type="box" size="0.06 0.06 0.05"/>
      <body name="turret" pos="0 0 0.05">
        <joint name="pan" range="-170 170"/>
        <geom type="box" pos="0 0 0.045" size="0.03 0.03 0.05"/>
        <body name="upper" pos="0 0 0.1">
          <joint name="lift" axis="0 1 0" range="-100 100"/>
          <geom fromto="0 0 0 0 0 0.3"/>
          <body name="lower" pos="0 0 0.3">
            <joint name="elbow" axis="0 1 0" range="-150 150"/>
            <geom fromto="0 0 0 0 0 0.3"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
