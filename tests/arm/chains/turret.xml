<!-- Its tip moves on a sphere, and so along no straight line. -->
<mujoco model="turret">
  <default><geom type="capsule" size="0.02"/></default>
  <worldbody>
    <body name="turret">
      <joint name="pan" range="-170 170"/>
      <geom fromto="0 0 0 0 0 0.1"/>
      <body name="boom" pos="0 0 0.1">
        <joint name="lift" axis="0 1 0" range="-80 80"/>
        <geom fromto="0 0 0 0.4 0 0"/>
      </body>
    </body>
  </worldbody>
</mujoco>
