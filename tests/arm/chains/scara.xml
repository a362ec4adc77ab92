<!-- Three hinges and a slide, all upright. It has no actuators, and so gets one for each joint. -->
<mujoco model="scara">
  <default>
    <geom type="capsule" size="0.035" contype="0"/>
  </default>
  <worldbody>
    <body pos="0 0 0.35">
      <joint name="shoulder" range="-130 130"/>
      <geom fromto="0 0 0 0.3 0 0" mass="4"/>
      <body pos="0.3 0 0.05">
        <joint name="elbow" range="-145 145"/>
        <geom fromto="0 0 0 0.25 0 0" mass="3"/>
        <body pos="0.25 0 0">
          <joint name="quill" type="slide" axis="0 0 -1" range="0 0.2"/>
          <geom fromto="0 0 0.1 0 0 -0.1" size="0.012" mass="0.8"/>
          <body pos="0 0 -0.11">
            <joint name="twist"/>
            <geom fromto="0 0 0 0 0 -0.04" size="0.02" mass="0.3"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
