<!-- A seven-joint arm of our own design with a parallel gripper, in plain MJCF: what `jcbsim new`
     starts from. Its actuators are position servos, and the gripper's ctrl is 0 to 100. -->
<mujoco model="arm7">
  <option timestep="0.002" integrator="RK4"/>

  <default>
    <geom type="capsule" conaffinity="0" rgba="0.85 0.86 0.88 1"/>
    <default class="large">
      <joint armature="0.6" damping="2"/>
      <position kp="3000" kv="150" forcerange="-90 90" inheritrange="1"/>
    </default>
    <default class="small">
      <joint armature="0.1" damping="0.5"/>
      <position kp="600" kv="20" forcerange="-20 20" inheritrange="1"/>
    </default>
    <default class="finger">
      <joint type="slide" range="0 0.04" damping="5"/>
      <geom type="box" size="0.01 0.004 0.025" mass="0.04" rgba="0.2 0.2 0.22 1"/>
    </default>
  </default>

  <worldbody>
    <body name="pedestal">
      <geom type="cylinder" fromto="0 0 0 0 0 0.14" size="0.07" contype="0"/>
      <body name="turret" pos="0 0 0.15">
        <joint name="shoulder_yaw" class="large" range="-170 170"/>
        <geom fromto="0 0 0.04 0 0 0.16" size="0.06" mass="3.5"/>
        <body name="shoulder" pos="0 0 0.17">
          <joint name="shoulder_pitch" class="large" axis="0 1 0" range="-120 120"/>
          <geom fromto="0 0 0 0 0 0.17" size="0.055" mass="3"/>
          <body name="upper_arm" pos="0 0 0.19">
            <joint name="arm_roll" class="large" range="-170 170"/>
            <geom fromto="0 0 0.02 0.03 0 0.17" size="0.05" mass="2.4"/>
            <body name="elbow" pos="0.04 0 0.18">
              <joint name="elbow" class="large" axis="0 1 0" range="-10 150"/>
              <geom fromto="0 0 0 -0.03 0 0.15" size="0.048" mass="2"/>
              <body name="forearm" pos="-0.04 0 0.17">
                <joint name="forearm_roll" class="small" range="-170 170"/>
                <geom fromto="0 0 0.02 0 0 0.16" size="0.04" mass="1.4"/>
                <body name="wrist" pos="0 0 0.18">
                  <joint name="wrist_pitch" class="small" axis="0 1 0" range="-120 120"/>
                  <geom fromto="0 0 0 0 0 0.05" size="0.04" mass="0.9"/>
                  <body name="flange" pos="0 0 0.09">
                    <joint name="wrist_roll" class="small" range="-175 175"/>
                    <geom type="cylinder" fromto="0 0 0 0 0 0.02" size="0.035" mass="0.25"/>
                    <body name="palm" pos="0 0 0.02">
                      <geom type="box" pos="0 0 0.02" size="0.02 0.06 0.02" mass="0.45"/>
                      <body name="left_finger" pos="0 0.004 0.066">
                        <joint name="left_finger" class="finger" axis="0 1 0"/>
                        <geom class="finger"/>
                      </body>
                      <body name="right_finger" pos="0 -0.004 0.066">
                        <joint name="right_finger" class="finger" axis="0 -1 0"/>
                        <geom class="finger"/>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <tendon>
    <fixed name="opening">
      <joint joint="left_finger" coef="1"/>
      <joint joint="right_finger" coef="1"/>
    </fixed>
  </tendon>

  <equality>
    <joint joint1="left_finger" joint2="right_finger" solref="0.005 1"/>
  </equality>

  <actuator>
    <position name="shoulder_yaw" joint="shoulder_yaw" class="large"/>
    <position name="shoulder_pitch" joint="shoulder_pitch" class="large"/>
    <position name="arm_roll" joint="arm_roll" class="large"/>
    <position name="elbow" joint="elbow" class="large"/>
    <position name="forearm_roll" joint="forearm_roll" class="small"/>
    <position name="wrist_pitch" joint="wrist_pitch" class="small"/>
    <position name="wrist_roll" joint="wrist_roll" class="small"/>
    <general name="gripper" tendon="opening" ctrlrange="0 100" forcerange="-40 40" gainprm="0.4"
             biastype="affine" biasprm="0 -500 -10"/>
  </actuator>

  <keyframe>
    <key name="ready" qpos="0 0.35 0 1.5 0 1.29 0 0.04 0.04" ctrl="0 0.35 0 1.5 0 1.29 0 100"/>
  </keyframe>
</mujoco>
