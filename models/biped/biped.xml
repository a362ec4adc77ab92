<!-- A 5 kg biped after the AVBotics hobby robot. Its layout is published; every dimension is our
     assumption (docs/biped.md). x points forward and y left, and with all joints at zero the legs
     are straight and the soles at z = 0. -->
<mujoco model="biped">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>

  <default>
    <default class="biped">
      <joint damping="0.01" armature="2e-4"/>
      <tendon width="0.004" rgba="0.85 0.70 0.30 1"/>
      <site size="0.006" rgba="0.85 0.70 0.30 1"/>

      <!-- What collides: with the world, and one leg with the other. -->
      <geom type="capsule" group="3" contype="1" conaffinity="0" priority="1" friction="0.8"
            solref="0.005 1"/>
      <default class="left_leg">
        <geom contype="3"/>
      </default>
      <default class="right_leg">
        <geom conaffinity="2"/>
      </default>

      <!-- What is only seen. -->
      <default class="biped_frame">
        <geom type="box" group="0" contype="0" rgba="0.78 0.80 0.83 1"/>
        <default class="biped_board">
          <geom rgba="0.10 0.50 0.25 1"/>
        </default>
        <default class="biped_motor">
          <geom type="cylinder" rgba="0.16 0.16 0.18 1"/>
        </default>
        <default class="biped_gear">
          <geom type="cylinder" rgba="0.85 0.42 0.10 1"/>
        </default>
      </default>
    </default>
  </default>

  <worldbody>
    <body name="trunk" pos="0 0 0.445" childclass="biped">
      <freejoint name="root"/>
      <inertial pos="0 0 0.08" mass="2.0" diaginertia="7e-3 4e-3 7.5e-3"/>
      <site name="imu" pos="0 0 0.08" group="3"/>
      <geom type="box" pos="0 0 0.095" size="0.055 0.095 0.055"/>
      <geom class="biped_frame" pos="0 0 0.044" size="0.055 0.095 0.004"/>
      <geom class="biped_frame" pos="0 0 0.146" size="0.055 0.095 0.004"/>
      <geom class="biped_frame" pos="0 0.092 0.095" size="0.035 0.003 0.05"/>
      <geom class="biped_frame" pos="0 -0.092 0.095" size="0.035 0.003 0.05"/>
      <geom class="biped_motor" fromto="-0.05 0.055 0.068 0.03 0.055 0.068" size="0.0185"/>
      <geom class="biped_motor" fromto="-0.05 -0.055 0.068 0.03 -0.055 0.068" size="0.0185"/>
      <geom class="biped_frame" pos="-0.005 0 0.116" size="0.035 0.07 0.022" rgba="0.15 0.30 0.60 1"/>
      <geom class="biped_board" pos="0.045 0 0.1" size="0.002 0.05 0.035"/>

      <body name="left_hip_yaw" pos="0 0.055 0" childclass="left_leg">
        <inertial pos="0 0 0" mass="0.10" diaginertia="5e-5 5e-5 5e-5"/>
        <joint name="left_z1" axis="0 0 1" range="-0.8 0.8"/>
        <geom class="biped_gear" fromto="0 0 0.030 0 0 0.040" size="0.030"/>
        <geom class="biped_frame" pos="-0.036 0 0.010" size="0.003 0.020 0.026"/>
        <geom class="biped_motor" fromto="-0.039 0 0 -0.095 0 0" size="0.0185"/>
        <body name="left_hip_roll">
          <inertial pos="0 0 0" mass="0.15" diaginertia="8e-5 8e-5 8e-5"/>
          <joint name="left_x2" axis="1 0 0" range="-0.6 0.6"/>
          <geom class="biped_gear" fromto="-0.033 0 0 0.020 0 0" size="0.012"/>
          <geom class="biped_gear" fromto="0 -0.031 0 0 0.031 0" size="0.021"/>
          <body name="left_thigh">
            <inertial pos="0 0 -0.1" mass="0.5" diaginertia="1.8e-3 1.8e-3 2e-4"/>
            <joint name="left_y3" axis="0 1 0" range="-1.7 0.8"/>
            <geom fromto="0 0 -0.03 0 0 -0.2" size="0.025"/>
            <geom class="biped_frame" pos="0 0.026 -0.1" size="0.018 0.002 0.1"/>
            <geom class="biped_frame" pos="0 -0.026 -0.1" size="0.018 0.002 0.1"/>
            <geom class="biped_motor" fromto="0 0 -0.028 0 0 -0.095" size="0.0185"/>
            <geom class="biped_motor" fromto="0 0 -0.105 0 0 -0.172" size="0.0185"/>
            <geom class="biped_board" pos="0 0.03 -0.1" size="0.015 0.002 0.045"/>
            <body name="left_shank" pos="0 0 -0.2">
              <inertial pos="0 0 -0.1" mass="0.5" diaginertia="1.8e-3 1.8e-3 2e-4"/>
              <joint name="left_y4" axis="0 1 0" range="-0.1 2.3"/>
              <geom fromto="0 0 -0.03 0 0 -0.17" size="0.025"/>
              <geom class="biped_gear" fromto="0 -0.031 0 0 0.031 0" size="0.021"/>
              <geom class="biped_frame" pos="0 0 -0.105" size="0.012 0.016 0.088"/>
              <geom class="biped_frame" pos="-0.025 0 -0.036" size="0.028 0.040 0.003"/>
              <geom class="biped_board" pos="0.014 0 -0.1" size="0.002 0.015 0.045"/>
              <geom class="biped_motor" fromto="-0.045 0.03 -0.04 -0.045 0.03 -0.1" size="0.0125"/>
              <geom class="biped_motor" fromto="-0.045 -0.03 -0.04 -0.045 -0.03 -0.1" size="0.0125"/>
              <site name="left_screw_a_top" pos="-0.045 0.03 -0.04"/>
              <site name="left_screw_b_top" pos="-0.045 -0.03 -0.04"/>
              <body name="left_cross" pos="0 0 -0.2">
                <inertial pos="0 0 0" mass="0.05" diaginertia="1e-5 1e-5 1e-5"/>
                <joint name="left_y5" axis="0 1 0" range="-1.15 0.7"/>
                <geom class="biped_gear" fromto="0 -0.022 0 0 0.022 0" size="0.009"/>
                <geom class="biped_gear" fromto="-0.024 0 0 0.024 0 0" size="0.009"/>
                <body name="left_foot">
                  <inertial pos="0.01 0 -0.03" mass="0.2" diaginertia="1.5e-4 4.4e-4 5.6e-4"/>
                  <joint name="left_x6" axis="1 0 0" range="-0.5 0.5"/>
                  <geom name="left_sole" type="box" pos="0.01 0 -0.039" size="0.08 0.045 0.006"
                        group="0" rgba="0.85 0.42 0.10 1"/>
                  <geom class="biped_frame" pos="0.022 0 -0.013" size="0.003 0.012 0.022"/>
                  <geom class="biped_frame" pos="-0.022 0 -0.013" size="0.003 0.012 0.022"/>
                  <geom class="biped_frame" pos="-0.045 0 -0.017" size="0.005 0.036 0.017"/>
                  <site name="left_screw_a_bottom" pos="-0.045 0.03 0"/>
                  <site name="left_screw_b_bottom" pos="-0.045 -0.03 0"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>

      <body name="right_hip_yaw" pos="0 -0.055 0" childclass="right_leg">
        <inertial pos="0 0 0" mass="0.10" diaginertia="5e-5 5e-5 5e-5"/>
        <joint name="right_z1" axis="0 0 1" range="-0.8 0.8"/>
        <geom class="biped_gear" fromto="0 0 0.030 0 0 0.040" size="0.030"/>
        <geom class="biped_frame" pos="-0.036 0 0.010" size="0.003 0.020 0.026"/>
        <geom class="biped_motor" fromto="-0.039 0 0 -0.095 0 0" size="0.0185"/>
        <body name="right_hip_roll">
          <inertial pos="0 0 0" mass="0.15" diaginertia="8e-5 8e-5 8e-5"/>
          <joint name="right_x2" axis="1 0 0" range="-0.6 0.6"/>
          <geom class="biped_gear" fromto="-0.033 0 0 0.020 0 0" size="0.012"/>
          <geom class="biped_gear" fromto="0 -0.031 0 0 0.031 0" size="0.021"/>
          <body name="right_thigh">
            <inertial pos="0 0 -0.1" mass="0.5" diaginertia="1.8e-3 1.8e-3 2e-4"/>
            <joint name="right_y3" axis="0 1 0" range="-1.7 0.8"/>
            <geom fromto="0 0 -0.03 0 0 -0.2" size="0.025"/>
            <geom class="biped_frame" pos="0 0.026 -0.1" size="0.018 0.002 0.1"/>
            <geom class="biped_frame" pos="0 -0.026 -0.1" size="0.018 0.002 0.1"/>
            <geom class="biped_motor" fromto="0 0 -0.028 0 0 -0.095" size="0.0185"/>
            <geom class="biped_motor" fromto="0 0 -0.105 0 0 -0.172" size="0.0185"/>
            <geom class="biped_board" pos="0 -0.03 -0.1" size="0.015 0.002 0.045"/>
            <body name="right_shank" pos="0 0 -0.2">
              <inertial pos="0 0 -0.1" mass="0.5" diaginertia="1.8e-3 1.8e-3 2e-4"/>
              <joint name="right_y4" axis="0 1 0" range="-0.1 2.3"/>
              <geom fromto="0 0 -0.03 0 0 -0.17" size="0.025"/>
              <geom class="biped_gear" fromto="0 -0.031 0 0 0.031 0" size="0.021"/>
              <geom class="biped_frame" pos="0 0 -0.105" size="0.012 0.016 0.088"/>
              <geom class="biped_frame" pos="-0.025 0 -0.036" size="0.028 0.040 0.003"/>
              <geom class="biped_board" pos="0.014 0 -0.1" size="0.002 0.015 0.045"/>
              <geom class="biped_motor" fromto="-0.045 0.03 -0.04 -0.045 0.03 -0.1" size="0.0125"/>
              <geom class="biped_motor" fromto="-0.045 -0.03 -0.04 -0.045 -0.03 -0.1" size="0.0125"/>
              <site name="right_screw_a_top" pos="-0.045 0.03 -0.04"/>
              <site name="right_screw_b_top" pos="-0.045 -0.03 -0.04"/>
              <body name="right_cross" pos="0 0 -0.2">
                <inertial pos="0 0 0" mass="0.05" diaginertia="1e-5 1e-5 1e-5"/>
                <joint name="right_y5" axis="0 1 0" range="-1.15 0.7"/>
                <geom class="biped_gear" fromto="0 -0.022 0 0 0.022 0" size="0.009"/>
                <geom class="biped_gear" fromto="-0.024 0 0 0.024 0 0" size="0.009"/>
                <body name="right_foot">
                  <inertial pos="0.01 0 -0.03" mass="0.2" diaginertia="1.5e-4 4.4e-4 5.6e-4"/>
                  <joint name="right_x6" axis="1 0 0" range="-0.5 0.5"/>
                  <geom name="right_sole" type="box" pos="0.01 0 -0.039" size="0.08 0.045 0.006"
                        group="0" rgba="0.85 0.42 0.10 1"/>
                  <geom class="biped_frame" pos="0.022 0 -0.013" size="0.003 0.012 0.022"/>
                  <geom class="biped_frame" pos="-0.022 0 -0.013" size="0.003 0.012 0.022"/>
                  <geom class="biped_frame" pos="-0.045 0 -0.017" size="0.005 0.036 0.017"/>
                  <site name="right_screw_a_bottom" pos="-0.045 0.03 0"/>
                  <site name="right_screw_b_bottom" pos="-0.045 -0.03 0"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <!-- The ankles have no motor of their own: two screws move each. -->
  <tendon>
    <spatial name="left_screw_a" class="biped">
      <site site="left_screw_a_top"/>
      <site site="left_screw_a_bottom"/>
    </spatial>
    <spatial name="left_screw_b" class="biped">
      <site site="left_screw_b_top"/>
      <site site="left_screw_b_bottom"/>
    </spatial>
    <spatial name="right_screw_a" class="biped">
      <site site="right_screw_a_top"/>
      <site site="right_screw_a_bottom"/>
    </spatial>
    <spatial name="right_screw_b" class="biped">
      <site site="right_screw_b_top"/>
      <site site="right_screw_b_bottom"/>
    </spatial>
  </tendon>

  <!-- Motors, sensors and boards. controllers/biped/robot.c has the matching firmware parameters. -->
  <extension>
    <plugin plugin="jcbsim.drive">
      <!-- Pololu 37D motors. This one has a worm gear, which locks. -->
      <instance name="hip_yaw_drive">
        <config key="gear_ratio" value="200"/>
        <config key="rotor_inertia" value="1.5e-6"/>
        <config key="torque_constant" value="0.011"/>
        <config key="resistance" value="2.2"/>
        <config key="inductance" value="0.0015"/>
        <config key="current_limit" value="30"/>
        <config key="diode_drop" value="0.7"/>
        <config key="undervoltage" value="5.5"/>
        <config key="stiffness" value="300"/>
        <config key="damping" value="0.5"/>
        <config key="backlash" value="0.008727"/>
        <config key="coulomb_friction" value="0.44"/>
        <config key="efficiency" value="0.35"/>
      </instance>
      <instance name="hip_roll_drive">
        <config key="gear_ratio" value="200"/>
        <config key="rotor_inertia" value="1.5e-6"/>
        <config key="torque_constant" value="0.011"/>
        <config key="resistance" value="2.2"/>
        <config key="inductance" value="0.0015"/>
        <config key="current_limit" value="30"/>
        <config key="diode_drop" value="0.7"/>
        <config key="undervoltage" value="5.5"/>
        <config key="stiffness" value="300"/>
        <config key="damping" value="0.5"/>
        <config key="backlash" value="0.008727"/>
        <config key="coulomb_friction" value="0.44"/>
        <config key="efficiency" value="0.6"/>
      </instance>
      <instance name="pitch_drive">
        <config key="gear_ratio" value="140"/>
        <config key="rotor_inertia" value="1.5e-6"/>
        <config key="torque_constant" value="0.011"/>
        <config key="resistance" value="2.2"/>
        <config key="inductance" value="0.0015"/>
        <config key="current_limit" value="30"/>
        <config key="diode_drop" value="0.7"/>
        <config key="undervoltage" value="5.5"/>
        <config key="stiffness" value="300"/>
        <config key="damping" value="0.5"/>
        <config key="backlash" value="0.008727"/>
        <config key="coulomb_friction" value="0.308"/>
        <config key="efficiency" value="0.6"/>
      </instance>
      <!-- A Pololu 25D HP, 4.4:1 and a 4 mm lead: 6911.5 motor radians a metre. -->
      <instance name="screw_drive">
        <config key="gear_ratio" value="6911.504"/>
        <config key="rotor_inertia" value="1e-6"/>
        <config key="torque_constant" value="0.0105"/>
        <config key="resistance" value="2.4"/>
        <config key="inductance" value="0.001"/>
        <config key="current_limit" value="30"/>
        <config key="diode_drop" value="0.7"/>
        <config key="undervoltage" value="5.5"/>
        <config key="stiffness" value="1e5"/>
        <config key="damping" value="100"/>
        <config key="backlash" value="0.00039"/>
        <config key="coulomb_friction" value="21.8"/>
        <config key="efficiency" value="0.35"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="encoder_37d">
        <config key="counts" value="64"/>
        <config key="bits" value="16"/>
      </instance>
      <instance name="encoder_25d">
        <config key="counts" value="48"/>
        <config key="bits" value="16"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.potentiometer">
      <instance name="potentiometer">
        <config key="min" value="-2.5"/>
        <config key="max" value="2.5"/>
        <config key="bandwidth" value="100"/>
        <config key="noise" value="0.001"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.load_cell">
      <instance name="torque_cell">
        <config key="min" value="-10"/>
        <config key="max" value="10"/>
        <config key="bandwidth" value="500"/>
        <config key="noise" value="0.01"/>
      </instance>
      <instance name="force_cell">
        <config key="min" value="-250"/>
        <config key="max" value="250"/>
        <config key="bandwidth" value="500"/>
        <config key="noise" value="0.25"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.imu">
      <instance name="imu">
        <config key="address" value="0x68"/>
        <config key="accel_range" value="39.24"/>
        <config key="accel_noise" value="0.03"/>
        <config key="gyro_range" value="8"/>
        <config key="gyro_noise" value="0.002"/>
        <config key="bandwidth" value="30"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.supply">
      <instance name="battery">
        <config key="address" value="0x40"/>
        <config key="voltage" value="12"/>
        <config key="resistance" value="0.08"/>
        <config key="switch" value="off"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.i2c">
      <instance name="i2c">
        <config key="bitrate" value="400000"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="rcu">
        <config key="firmware" value="rcu"/>
      </instance>
      <instance name="left_z1">
        <config key="firmware" value="jcb_position"/>
        <config key="address" value="0x10"/>
      </instance>
      <instance name="left_x2">
        <config key="firmware" value="jcb_position"/>
        <config key="address" value="0x11"/>
      </instance>
      <instance name="left_y3">
        <config key="firmware" value="jcb_torque"/>
        <config key="address" value="0x12"/>
      </instance>
      <instance name="left_y4">
        <config key="firmware" value="jcb_torque"/>
        <config key="address" value="0x13"/>
      </instance>
      <instance name="left_ankle">
        <config key="firmware" value="jcb_dual"/>
        <config key="address" value="0x14"/>
      </instance>
      <instance name="right_z1">
        <config key="firmware" value="jcb_position"/>
        <config key="address" value="0x10"/>
      </instance>
      <instance name="right_x2">
        <config key="firmware" value="jcb_position"/>
        <config key="address" value="0x11"/>
      </instance>
      <instance name="right_y3">
        <config key="firmware" value="jcb_torque"/>
        <config key="address" value="0x12"/>
      </instance>
      <instance name="right_y4">
        <config key="firmware" value="jcb_torque"/>
        <config key="address" value="0x13"/>
      </instance>
      <instance name="right_ankle">
        <config key="firmware" value="jcb_dual"/>
        <config key="address" value="0x14"/>
      </instance>
    </plugin>
  </extension>

  <!-- ctrl holds the twelve joint angles for the RCU to follow, in the order of qpos: the ankle's
       pitch goes in screw a's place, and its roll in screw b's. -->
  <actuator>
    <plugin name="left_z1" joint="left_z1" instance="hip_yaw_drive" actdim="2" ctrlrange="-0.7 0.7"/>
    <plugin name="left_x2" joint="left_x2" instance="hip_roll_drive" actdim="2" ctrlrange="-0.5 0.5"/>
    <plugin name="left_y3" joint="left_y3" instance="pitch_drive" actdim="2" ctrlrange="-1.6 0.7"/>
    <plugin name="left_y4" joint="left_y4" instance="pitch_drive" actdim="2" ctrlrange="0 2.2"/>
    <plugin name="left_screw_a" tendon="left_screw_a" instance="screw_drive" actdim="2" ctrlrange="-1.05 0.6"/>
    <plugin name="left_screw_b" tendon="left_screw_b" instance="screw_drive" actdim="2" ctrlrange="-0.4 0.4"/>
    <plugin name="right_z1" joint="right_z1" instance="hip_yaw_drive" actdim="2" ctrlrange="-0.7 0.7"/>
    <plugin name="right_x2" joint="right_x2" instance="hip_roll_drive" actdim="2" ctrlrange="-0.5 0.5"/>
    <plugin name="right_y3" joint="right_y3" instance="pitch_drive" actdim="2" ctrlrange="-1.6 0.7"/>
    <plugin name="right_y4" joint="right_y4" instance="pitch_drive" actdim="2" ctrlrange="0 2.2"/>
    <plugin name="right_screw_a" tendon="right_screw_a" instance="screw_drive" actdim="2" ctrlrange="-1.05 0.6"/>
    <plugin name="right_screw_b" tendon="right_screw_b" instance="screw_drive" actdim="2" ctrlrange="-0.4 0.4"/>
  </actuator>

  <sensor>
    <plugin name="left_z1" instance="left_z1"/>
    <plugin name="left_z1_encoder" instance="encoder_37d" objtype="actuator" objname="left_z1"/>
    <plugin name="left_z1_pot" instance="potentiometer" objtype="joint" objname="left_z1"/>

    <plugin name="left_x2" instance="left_x2"/>
    <plugin name="left_x2_encoder" instance="encoder_37d" objtype="actuator" objname="left_x2"/>
    <plugin name="left_x2_pot" instance="potentiometer" objtype="joint" objname="left_x2"/>

    <plugin name="left_y3" instance="left_y3"/>
    <plugin name="left_y3_encoder" instance="encoder_37d" objtype="actuator" objname="left_y3"/>
    <plugin name="left_y3_pot" instance="potentiometer" objtype="joint" objname="left_y3"/>
    <plugin name="left_y3_load" instance="torque_cell" objtype="actuator" objname="left_y3"/>

    <plugin name="left_y4" instance="left_y4"/>
    <plugin name="left_y4_encoder" instance="encoder_37d" objtype="actuator" objname="left_y4"/>
    <plugin name="left_y4_pot" instance="potentiometer" objtype="joint" objname="left_y4"/>
    <plugin name="left_y4_load" instance="torque_cell" objtype="actuator" objname="left_y4"/>

    <plugin name="left_ankle" instance="left_ankle"/>
    <plugin name="left_screw_a_encoder" instance="encoder_25d" objtype="actuator" objname="left_screw_a"/>
    <plugin name="left_y5_pot" instance="potentiometer" objtype="joint" objname="left_y5"/>
    <plugin name="left_screw_a_load" instance="force_cell" objtype="actuator" objname="left_screw_a"/>
    <plugin name="left_screw_b_encoder" instance="encoder_25d" objtype="actuator" objname="left_screw_b"/>
    <plugin name="left_x6_pot" instance="potentiometer" objtype="joint" objname="left_x6"/>
    <plugin name="left_screw_b_load" instance="force_cell" objtype="actuator" objname="left_screw_b"/>

    <plugin name="right_z1" instance="right_z1"/>
    <plugin name="right_z1_encoder" instance="encoder_37d" objtype="actuator" objname="right_z1"/>
    <plugin name="right_z1_pot" instance="potentiometer" objtype="joint" objname="right_z1"/>

    <plugin name="right_x2" instance="right_x2"/>
    <plugin name="right_x2_encoder" instance="encoder_37d" objtype="actuator" objname="right_x2"/>
    <plugin name="right_x2_pot" instance="potentiometer" objtype="joint" objname="right_x2"/>

    <plugin name="right_y3" instance="right_y3"/>
    <plugin name="right_y3_encoder" instance="encoder_37d" objtype="actuator" objname="right_y3"/>
    <plugin name="right_y3_pot" instance="potentiometer" objtype="joint" objname="right_y3"/>
    <plugin name="right_y3_load" instance="torque_cell" objtype="actuator" objname="right_y3"/>

    <plugin name="right_y4" instance="right_y4"/>
    <plugin name="right_y4_encoder" instance="encoder_37d" objtype="actuator" objname="right_y4"/>
    <plugin name="right_y4_pot" instance="potentiometer" objtype="joint" objname="right_y4"/>
    <plugin name="right_y4_load" instance="torque_cell" objtype="actuator" objname="right_y4"/>

    <plugin name="right_ankle" instance="right_ankle"/>
    <plugin name="right_screw_a_encoder" instance="encoder_25d" objtype="actuator" objname="right_screw_a"/>
    <plugin name="right_y5_pot" instance="potentiometer" objtype="joint" objname="right_y5"/>
    <plugin name="right_screw_a_load" instance="force_cell" objtype="actuator" objname="right_screw_a"/>
    <plugin name="right_screw_b_encoder" instance="encoder_25d" objtype="actuator" objname="right_screw_b"/>
    <plugin name="right_x6_pot" instance="potentiometer" objtype="joint" objname="right_x6"/>
    <plugin name="right_screw_b_load" instance="force_cell" objtype="actuator" objname="right_screw_b"/>

    <plugin name="rcu" instance="rcu"/>
    <plugin name="left_bus" instance="i2c"/>
    <plugin name="right_bus" instance="i2c"/>
    <plugin name="imu" instance="imu" objtype="site" objname="imu"/>
    <plugin name="battery" instance="battery"/>
  </sensor>

  <custom>
    <tuple name="left_z1">
      <element objtype="actuator" objname="left_z1"/>
      <element objtype="sensor" objname="left_z1_encoder"/>
      <element objtype="sensor" objname="left_z1_pot"/>
      <element objtype="sensor" objname="left_bus"/>
    </tuple>
    <tuple name="left_x2">
      <element objtype="actuator" objname="left_x2"/>
      <element objtype="sensor" objname="left_x2_encoder"/>
      <element objtype="sensor" objname="left_x2_pot"/>
      <element objtype="sensor" objname="left_bus"/>
    </tuple>
    <tuple name="left_y3">
      <element objtype="actuator" objname="left_y3"/>
      <element objtype="sensor" objname="left_y3_encoder"/>
      <element objtype="sensor" objname="left_y3_pot"/>
      <element objtype="sensor" objname="left_y3_load"/>
      <element objtype="sensor" objname="left_bus"/>
    </tuple>
    <tuple name="left_y4">
      <element objtype="actuator" objname="left_y4"/>
      <element objtype="sensor" objname="left_y4_encoder"/>
      <element objtype="sensor" objname="left_y4_pot"/>
      <element objtype="sensor" objname="left_y4_load"/>
      <element objtype="sensor" objname="left_bus"/>
    </tuple>
    <tuple name="left_ankle">
      <element objtype="actuator" objname="left_screw_a"/>
      <element objtype="actuator" objname="left_screw_b"/>
      <element objtype="sensor" objname="left_screw_a_encoder"/>
      <element objtype="sensor" objname="left_screw_b_encoder"/>
      <element objtype="sensor" objname="left_y5_pot"/>
      <element objtype="sensor" objname="left_x6_pot"/>
      <element objtype="sensor" objname="left_screw_a_load"/>
      <element objtype="sensor" objname="left_screw_b_load"/>
      <element objtype="sensor" objname="left_bus"/>
    </tuple>
    <tuple name="right_z1">
      <element objtype="actuator" objname="right_z1"/>
      <element objtype="sensor" objname="right_z1_encoder"/>
      <element objtype="sensor" objname="right_z1_pot"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
    <tuple name="right_x2">
      <element objtype="actuator" objname="right_x2"/>
      <element objtype="sensor" objname="right_x2_encoder"/>
      <element objtype="sensor" objname="right_x2_pot"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
    <tuple name="right_y3">
      <element objtype="actuator" objname="right_y3"/>
      <element objtype="sensor" objname="right_y3_encoder"/>
      <element objtype="sensor" objname="right_y3_pot"/>
      <element objtype="sensor" objname="right_y3_load"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
    <tuple name="right_y4">
      <element objtype="actuator" objname="right_y4"/>
      <element objtype="sensor" objname="right_y4_encoder"/>
      <element objtype="sensor" objname="right_y4_pot"/>
      <element objtype="sensor" objname="right_y4_load"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
    <tuple name="right_ankle">
      <element objtype="actuator" objname="right_screw_a"/>
      <element objtype="actuator" objname="right_screw_b"/>
      <element objtype="sensor" objname="right_screw_a_encoder"/>
      <element objtype="sensor" objname="right_screw_b_encoder"/>
      <element objtype="sensor" objname="right_y5_pot"/>
      <element objtype="sensor" objname="right_x6_pot"/>
      <element objtype="sensor" objname="right_screw_a_load"/>
      <element objtype="sensor" objname="right_screw_b_load"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
    <tuple name="rcu">
      <element objtype="actuator" objname="left_z1"/>
      <element objtype="actuator" objname="left_x2"/>
      <element objtype="actuator" objname="left_y3"/>
      <element objtype="actuator" objname="left_y4"/>
      <element objtype="actuator" objname="left_screw_a"/>
      <element objtype="actuator" objname="left_screw_b"/>
      <element objtype="actuator" objname="right_z1"/>
      <element objtype="actuator" objname="right_x2"/>
      <element objtype="actuator" objname="right_y3"/>
      <element objtype="actuator" objname="right_y4"/>
      <element objtype="actuator" objname="right_screw_a"/>
      <element objtype="actuator" objname="right_screw_b"/>
      <element objtype="sensor" objname="left_bus"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
    <tuple name="imu">
      <element objtype="sensor" objname="left_bus"/>
    </tuple>
    <tuple name="battery">
      <element objtype="actuator" objname="left_z1"/>
      <element objtype="actuator" objname="left_x2"/>
      <element objtype="actuator" objname="left_y3"/>
      <element objtype="actuator" objname="left_y4"/>
      <element objtype="actuator" objname="left_screw_a"/>
      <element objtype="actuator" objname="left_screw_b"/>
      <element objtype="actuator" objname="right_z1"/>
      <element objtype="actuator" objname="right_x2"/>
      <element objtype="actuator" objname="right_y3"/>
      <element objtype="actuator" objname="right_y4"/>
      <element objtype="actuator" objname="right_screw_a"/>
      <element objtype="actuator" objname="right_screw_b"/>
      <element objtype="sensor" objname="right_bus"/>
    </tuple>
  </custom>

  <keyframe>
    <key name="stance" qpos="0 0 0.407 1 0 0 0
                             0 0 -0.4394 0.8788 -0.4394 0
                             0 0 -0.4394 0.8788 -0.4394 0"/>
    <!-- As someone might set it down: low, leaning forward and off to the left. -->
    <key name="slumped" qpos="0 0.0163 0.3701 0.99718 0 0.07493 0
                              -0.0075 -0.0494 -0.7702 1.24 -0.62 0.05
                              -0.0075 -0.0494 -0.7702 1.24 -0.62 0.05"/>
  </keyframe>
</mujoco>
