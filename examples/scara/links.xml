<!-- A small SCARA arm in plain MJCF, as it might come from CAD. Every figure is our assumption. -->
<mujoco model="scara">
  <compiler angle="radian"/>
  <default>
    <geom contype="0" conaffinity="0" rgba="0.78 0.8 0.83 1"/>
  </default>

  <worldbody>
    <light pos="0.5 -1 1.5" dir="-0.3 0.6 -1"/>
    <geom type="plane" size="0.5 0.5 0.01" rgba="0.35 0.37 0.4 1"/>
    <geom type="cylinder" fromto="0 0 0 0 0 0.23" size="0.04" rgba="0.2 0.2 0.23 1"/>
    <body name="upper_arm" pos="0 0 0.25">
      <joint name="shoulder" axis="0 0 1" range="-2 2" damping="0.02"/>
      <geom type="capsule" fromto="0 0 0 0.2 0 0" size="0.025" mass="0.5"/>
      <body name="forearm" pos="0.2 0 0.045">
        <joint name="elbow" axis="0 0 1" range="-2.5 2.5" damping="0.01"/>
        <geom type="capsule" fromto="0 0 0 0.15 0 0" size="0.02" mass="0.3"/>
        <body name="quill" pos="0.15 0 0">
          <joint name="lift" type="slide" axis="0 0 1" range="-0.15 0.01"/>
          <geom type="cylinder" fromto="0 0 -0.1 0 0 0.16" size="0.008" mass="0.5"
                rgba="0.85 0.42 0.1 1"/>
          <site name="tool" pos="0 0 -0.1"/>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
