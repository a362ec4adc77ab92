<!-- Seven hinges on a rail, 36 kg in all, driven by torques. -->
<mujoco model="rail">
  <default>
    <joint range="-165 165" damping="1"/>
    <geom type="capsule" size="0.06" contype="0"/>
    <motor ctrlrange="-60 60"/>
  </default>
  <worldbody>
    <body pos="0 0 0.1">
      <joint name="rail" type="slide" axis="0 1 0" range="-0.4 0.4"/>
      <geom fromto="0 0 0 0 0 0.1" mass="8"/>
      <body pos="0 0 0.15">
        <joint name="a1"/>
        <geom fromto="0 0 0 0 0 0.15" mass="6"/>
        <body pos="0 0 0.15">
          <joint name="a2" axis="0 1 0" range="-120 120"/>
          <geom fromto="0 0 0 0 0 0.25" mass="7"/>
          <body pos="0 0 0.25">
            <joint name="a3"/>
            <geom fromto="0 0 0 0 0 0.25" mass="5"/>
            <body name="elbow" pos="0 0 0.25">
              <joint name="a4" axis="0 1 0" range="-140 140"/>
              <geom fromto="0 0 0 0 0 0.25" mass="4"/>
              <body pos="0 0 0.25">
                <joint name="a5"/>
                <geom fromto="0 0 0 0 0 0.2" mass="3"/>
                <body pos="0 0 0.22">
                  <joint name="a6" axis="0 1 0" range="-120 120"/>
                  <geom fromto="0 0 0 0 0 0.08" mass="2"/>
                  <body pos="0 0 0.12">
                    <joint name="a7"/>
                    <geom fromto="0 0 0 0 0 0.05" size="0.04" mass="1"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="rail" ctrlrange="-800 800"/>
    <motor joint="a1" ctrlrange="-300 300"/><motor joint="a2" ctrlrange="-300 300"/>
    <motor joint="a3" ctrlrange="-150 150"/><motor joint="a4" ctrlrange="-150 150"/>
    <motor joint="a5"/><motor joint="a6"/><motor joint="a7"/>
  </actuator>
</mujoco>
