<!-- Five joints and a jaw, 0.8 kg in all, with gravity compensated as many such models have it. -->
<mujoco model="desktop">
  <default>
    <joint axis="0 1 0" range="-110 110" damping="0.05" frictionloss="0.02"/>
    <geom type="capsule" size="0.014" contype="0"/>
    <position kp="20" forcerange="-2.5 2.5" inheritrange="1"/>
  </default>
  <worldbody>
    <body pos="0 0 0.04" gravcomp="1">
      <joint name="pan" axis="0 0 1"/>
      <geom fromto="0 0 0 0.02 0 0.05" mass="0.15"/>
      <body pos="0.02 0 0.05" gravcomp="1">
        <joint name="lift"/>
        <geom fromto="0 0 0 0 0 0.12" mass="0.2"/>
        <body pos="0 0 0.12" gravcomp="1">
          <joint name="elbow"/>
          <geom fromto="0 0 0 0.13 0 0" mass="0.18"/>
          <body pos="0.13 0 0" gravcomp="1">
            <joint name="pitch"/>
            <geom fromto="0 0 0 0.05 0 0" mass="0.1"/>
            <body pos="0.05 0 0" gravcomp="1">
              <joint name="roll" axis="1 0 0" range="-160 160"/>
              <geom fromto="0 0 0 0.07 0 0" mass="0.1"/>
              <body pos="0.02 0 0.02" gravcomp="1">
                <joint name="jaw" range="-60 0"/>
                <geom fromto="0 0 0 0.05 0 0" size="0.005" mass="0.02"/>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position joint="pan"/><position joint="lift"/><position joint="elbow"/>
    <position joint="pitch"/><position joint="roll"/><position joint="jaw"/>
  </actuator>
</mujoco>
