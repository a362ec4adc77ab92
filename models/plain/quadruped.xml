<!-- A 13 kg quadruped of our own design, in plain MJCF: what `jcbsim new` starts from. Its
     actuators are torque motors, and it brings no floor. -->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option cone="elliptic" impratio="50"/>

  <default>
    <joint armature="0.012" damping="0.1" frictionloss="0.15"/>
    <geom type="capsule" conaffinity="0" rgba="0.3 0.32 0.36 1"/>
    <motor ctrlrange="-24 24"/>
    <default class="abduction">
      <joint axis="1 0 0" range="-0.8 0.8"/>
      <geom type="cylinder" size="0.045 0.02" zaxis="0 1 0" mass="0.65" contype="0"/>
    </default>
    <default class="hip">
      <joint axis="0 1 0" range="-1.2 3"/>
      <geom fromto="0 0 0 0 0 -0.21" size="0.02" mass="0.9"/>
    </default>
    <default class="knee">
      <joint axis="0 1 0" range="-2.7 -0.6"/>
      <geom fromto="0 0 0 0 0 -0.19" size="0.011" mass="0.15"/>
      <motor gear="1.5"/>
    </default>
    <default class="foot">
      <geom type="sphere" pos="0 0 -0.21" size="0.022" mass="0.04" friction="0.8" priority="1"/>
    </default>
  </default>

  <worldbody>
    <body name="trunk" pos="0 0 0.45">
      <freejoint/>
      <geom type="box" size="0.17 0.06 0.05" mass="6" rgba="0.85 0.55 0.15 1"/>
      <site name="imu"/>
      <body name="front_left_shoulder" pos="0.19 0.05 0">
        <joint name="front_left_abduction" class="abduction"/>
        <geom class="abduction" pos="0 0.04 0"/>
        <body name="front_left_thigh" pos="0 0.09 0">
          <joint name="front_left_hip" class="hip"/>
          <geom class="hip"/>
          <body name="front_left_shank" pos="0 0 -0.21">
            <joint name="front_left_knee" class="knee"/>
            <geom class="knee"/>
            <geom name="front_left_foot" class="foot"/>
          </body>
        </body>
      </body>
      <body name="front_right_shoulder" pos="0.19 -0.05 0">
        <joint name="front_right_abduction" class="abduction"/>
        <geom class="abduction" pos="0 -0.04 0"/>
        <body name="front_right_thigh" pos="0 -0.09 0">
          <joint name="front_right_hip" class="hip"/>
          <geom class="hip"/>
          <body name="front_right_shank" pos="0 0 -0.21">
            <joint name="front_right_knee" class="knee"/>
            <geom class="knee"/>
            <geom name="front_right_foot" class="foot"/>
          </body>
        </body>
      </body>
      <body name="rear_left_shoulder" pos="-0.19 0.05 0">
        <joint name="rear_left_abduction" class="abduction"/>
        <geom class="abduction" pos="0 0.04 0"/>
        <body name="rear_left_thigh" pos="0 0.09 0">
          <joint name="rear_left_hip" class="hip"/>
          <geom class="hip"/>
          <body name="rear_left_shank" pos="0 0 -0.21">
            <joint name="rear_left_knee" class="knee"/>
            <geom class="knee"/>
            <geom name="rear_left_foot" class="foot"/>
          </body>
        </body>
      </body>
      <body name="rear_right_shoulder" pos="-0.19 -0.05 0">
        <joint name="rear_right_abduction" class="abduction"/>
        <geom class="abduction" pos="0 -0.04 0"/>
        <body name="rear_right_thigh" pos="0 -0.09 0">
          <joint name="rear_right_hip" class="hip"/>
          <geom class="hip"/>
          <body name="rear_right_shank" pos="0 0 -0.21">
            <joint name="rear_right_knee" class="knee"/>
            <geom class="knee"/>
            <geom name="rear_right_foot" class="foot"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="front_left_abduction" joint="front_left_abduction" class="abduction"/>
    <motor name="front_left_hip" joint="front_left_hip" class="hip"/>
    <motor name="front_left_knee" joint="front_left_knee" class="knee"/>
    <motor name="front_right_abduction" joint="front_right_abduction" class="abduction"/>
    <motor name="front_right_hip" joint="front_right_hip" class="hip"/>
    <motor name="front_right_knee" joint="front_right_knee" class="knee"/>
    <motor name="rear_left_abduction" joint="rear_left_abduction" class="abduction"/>
    <motor name="rear_left_hip" joint="rear_left_hip" class="hip"/>
    <motor name="rear_left_knee" joint="rear_left_knee" class="knee"/>
    <motor name="rear_right_abduction" joint="rear_right_abduction" class="abduction"/>
    <motor name="rear_right_hip" joint="rear_right_hip" class="hip"/>
    <motor name="rear_right_knee" joint="rear_right_knee" class="knee"/>
  </actuator>

  <sensor>
    <gyro name="gyro" site="imu"/>
    <framequat name="attitude" objtype="site" objname="imu"/>
  </sensor>

  <keyframe>
    <key name="home" qpos="0 0 0.3146 1 0 0 0  0 0.8 -1.6  0 0.8 -1.6  0 0.8 -1.6  0 0.8 -1.6"/>
  </keyframe>
</mujoco>
