<!-- The UR5e up to its flange. The file that includes this one names the tool, as the model asset
     "tool": see ur5e.xml. The world frame is the DH base frame. Geometry and inertias are Universal
     Robots' (docs/arm.md); the shapes are only a likeness. As in the published study, three small
     rotations of inertia frames are left out: 6% of M55, and 0.02 N·m. -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>

  <default>
    <default class="ur5e">
      <joint axis="0 0 1" range="-6.283185307179586 6.283185307179586"/>
      <geom type="cylinder" contype="1" conaffinity="0" rgba="0.36 0.38 0.41 1"/>
      <default class="ur5e_tube">
        <geom rgba="0.84 0.85 0.87 1"/>
      </default>
      <default class="ur5e_cap">
        <geom contype="0" rgba="0.49 0.71 0.87 1"/>
      </default>
    </default>
  </default>

  <worldbody>
    <body name="base">
      <geom class="ur5e_tube" fromto="0 0 0 0 0 0.025" size="0.0755"/>
      <geom class="ur5e_tube" fromto="0 0 0.025 0 0 0.099" size="0.061"/>
      <body name="shoulder" pos="0 0 0.1625">
        <inertial pos="0 -0.00193 -0.02561" mass="3.761"
          diaginertia="0.006024775831167757 0.007000304883823989 0.007030789285008251"
          quat="0.6199900048974488 -0.3342240281552661 0.1723078859081467 0.6886339269051405"/>
        <joint name="shoulder_pan" class="ur5e"/>
        <geom class="ur5e" fromto="0 0 -0.062 0 0 0.058" size="0.06"/>
        <geom class="ur5e_cap" fromto="0 0 0.058 0 0 0.07" size="0.056"/>
        <geom class="ur5e" fromto="0 0 0 0 -0.07 0" size="0.058"/>
        <body name="upper_arm" pos="0 0 0" quat="1 1 0 0">
          <inertial pos="-0.2125 0 0.11336" mass="8.058"
            diaginertia="0.01505884075398204 0.3324720677719464 0.3338808714740716"
            quat="0.7066521546519127 -0.7075611104882249 -5.365436380901188e-05 6.611874721869884e-05"/>
          <joint name="shoulder_lift" class="ur5e"/>
          <geom class="ur5e" fromto="0 0 0.072 0 0 0.196" size="0.06"/>
          <geom class="ur5e_cap" fromto="0 0 0.196 0 0 0.208" size="0.056"/>
          <geom class="ur5e" fromto="0 0 0.138 -0.085 0 0.138" size="0.054"/>
          <geom class="ur5e_tube" fromto="-0.085 0 0.138 -0.34 0 0.138" size="0.046"/>
          <geom class="ur5e" fromto="-0.34 0 0.138 -0.425 0 0.138" size="0.054"/>
          <geom class="ur5e" fromto="-0.425 0 0.072 -0.425 0 0.196" size="0.06"/>
          <geom class="ur5e_cap" fromto="-0.425 0 0.196 -0.425 0 0.208" size="0.056"/>
          <body name="forearm" pos="-0.425 0 0">
            <inertial pos="-0.2422 0 0.0265" mass="2.846"
              diaginertia="0.003971028904819707 0.0785102224320644 0.0787927086631158"
              quat="0.698448893920632 -0.7156006644323792 0.006368275363090904 0.006654074983260002"/>
            <joint name="elbow" class="ur5e" range="-3.141592653589793 3.141592653589793"/>
            <geom class="ur5e" fromto="0 0 -0.035 0 0 0.07" size="0.057"/>
            <geom class="ur5e" fromto="0 0 0.007 -0.08 0 0.007" size="0.042"/>
            <geom class="ur5e_tube" fromto="-0.08 0 0.007 -0.33 0 0.007" size="0.037"/>
            <geom class="ur5e" fromto="-0.33 0 0.007 -0.3922 0 0.007" size="0.039"/>
            <geom class="ur5e" fromto="-0.3922 0 -0.042 -0.3922 0 0.078" size="0.04"/>
            <geom class="ur5e_cap" fromto="-0.3922 0 -0.052 -0.3922 0 -0.042" size="0.037"/>
            <body name="wrist_1" pos="-0.3922 0 0.1333">
              <inertial pos="0 -0.01634 -0.0018" mass="1.37"
                diaginertia="0.00119867561406647 0.001423627368704075 0.001655017017229456"
                quat="0.6828946702765633 0.1899084011945954 -0.6756110657461836 -0.2028283912692764"/>
              <joint name="wrist_1" class="ur5e"/>
              <geom class="ur5e" fromto="0 0 -0.053 0 0 0" size="0.039"/>
              <geom class="ur5e" fromto="0 0.048 0 0 -0.05 0" size="0.04"/>
              <geom class="ur5e_cap" fromto="0 0.058 0 0 0.048 0" size="0.037"/>
              <body name="wrist_2" pos="0 -0.0997 0" quat="1 1 0 0">
                <inertial pos="0 0.01634 -0.0018" mass="1.3"
                  diaginertia="0.0009581396620642859 0.001286066344108885 0.001356373993826829"
                  quat="0.709580724706302 -0.03832200399024725 0.6998986046045681 -0.07189271456851061"/>
                <joint name="wrist_2" class="ur5e"/>
                <geom class="ur5e" fromto="0 0 -0.048 0 0 0" size="0.039"/>
                <geom class="ur5e" fromto="0 -0.048 0 0 0.05 0" size="0.04"/>
                <geom class="ur5e_cap" fromto="0 -0.058 0 0 -0.048 0" size="0.037"/>
                <body name="wrist_3" pos="0 0.0996 0" quat="1 -1 0 0">
                  <inertial pos="0 0 -0.001159" mass="0.365"
                    diaginertia="0.0001869380230962603 0.00018906920634771 0.0002575727705560295"
                    quat="0.9998848543715624 0.006732397405301022 -0.001117880450122842 -0.01355371413435336"/>
                  <joint name="wrist_3" class="ur5e"/>
                  <geom class="ur5e_tube" fromto="0 0 -0.048 0 0 -0.012" size="0.039"/>
                  <geom class="ur5e" fromto="0 0 -0.012 0 0 0" size="0.0315"/>
                  <!-- It has only the mass of the tool's geoms, which the wrist sensor feels. -->
                  <body name="tool">
                    <site name="flange" size="0.004" group="3"/>
                    <attach model="tool" prefix="tool_"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <!-- Drives, sensors and boards, all assumed: a real UR5e runs no JCB firmware. controllers/arm/
       has the matching firmware parameters. -->
  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="shoulder_pan_drive">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.7e-4"/>
        <config key="torque_constant" value="0.12"/>
        <config key="current_limit" value="12.5"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="37000"/>
        <config key="damping" value="20"/>
        <config key="coulomb_friction" value="7"/>
        <config key="breakaway_friction" value="8.4"/>
        <config key="viscous_friction" value="4.75"/>
        <config key="brake_torque" value="200"/>
        <config key="brake_time" value="0.005"/>
        <config key="rated_torque" value="80"/>
        <config key="rated_peak_torque" value="150"/>
        <config key="rated_speed" value="3.141592653589793"/>
      </instance>
      <instance name="shoulder_lift_drive">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.7e-4"/>
        <config key="torque_constant" value="0.12"/>
        <config key="current_limit" value="12.5"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="37000"/>
        <config key="damping" value="20"/>
        <config key="coulomb_friction" value="8"/>
        <config key="breakaway_friction" value="9.6"/>
        <config key="viscous_friction" value="10.73"/>
        <config key="brake_torque" value="200"/>
        <config key="brake_time" value="0.005"/>
        <config key="rated_torque" value="80"/>
        <config key="rated_peak_torque" value="150"/>
        <config key="rated_speed" value="3.141592653589793"/>
      </instance>
      <instance name="elbow_drive">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.7e-4"/>
        <config key="torque_constant" value="0.12"/>
        <config key="current_limit" value="12.5"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="37000"/>
        <config key="damping" value="20"/>
        <config key="coulomb_friction" value="6"/>
        <config key="breakaway_friction" value="7.2"/>
        <config key="viscous_friction" value="3.82"/>
        <config key="brake_torque" value="200"/>
        <config key="brake_time" value="0.005"/>
        <config key="rated_torque" value="80"/>
        <config key="rated_peak_torque" value="150"/>
        <config key="rated_speed" value="3.141592653589793"/>
      </instance>
      <instance name="wrist_1_drive">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.5e-5"/>
        <config key="torque_constant" value="0.08"/>
        <config key="current_limit" value="3.5"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="6000"/>
        <config key="damping" value="1.5"/>
        <config key="coulomb_friction" value="2"/>
        <config key="breakaway_friction" value="2.4"/>
        <config key="viscous_friction" value="2.95"/>
        <config key="brake_torque" value="40"/>
        <config key="brake_time" value="0.005"/>
        <config key="rated_torque" value="15"/>
        <config key="rated_peak_torque" value="28"/>
        <config key="rated_speed" value="3.141592653589793"/>
      </instance>
      <instance name="wrist_2_drive">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.5e-5"/>
        <config key="torque_constant" value="0.08"/>
        <config key="current_limit" value="3.5"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="6000"/>
        <config key="damping" value="1.5"/>
        <config key="coulomb_friction" value="1.5"/>
        <config key="breakaway_friction" value="1.8"/>
        <config key="viscous_friction" value="1.14"/>
        <config key="brake_torque" value="40"/>
        <config key="brake_time" value="0.005"/>
        <config key="rated_torque" value="15"/>
        <config key="rated_peak_torque" value="28"/>
        <config key="rated_speed" value="3.141592653589793"/>
      </instance>
      <instance name="wrist_3_drive">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.5e-5"/>
        <config key="torque_constant" value="0.08"/>
        <config key="current_limit" value="3.5"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="6000"/>
        <config key="damping" value="1.5"/>
        <config key="coulomb_friction" value="1.5"/>
        <config key="breakaway_friction" value="1.8"/>
        <config key="viscous_friction" value="1.88"/>
        <config key="brake_torque" value="40"/>
        <config key="brake_time" value="0.005"/>
        <config key="rated_torque" value="15"/>
        <config key="rated_peak_torque" value="28"/>
        <config key="rated_speed" value="3.141592653589793"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="motor_encoder">
        <config key="type" value="absolute"/>
        <config key="counts" value="16384"/>
        <config key="bits" value="14"/>
      </instance>
      <!-- 19 bits a turn, over several turns. -->
      <instance name="joint_encoder">
        <config key="type" value="absolute"/>
        <config key="counts" value="524288"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.force_torque">
      <instance name="wrist">
        <config key="force_range" value="50"/>
        <config key="force_noise" value="0.2"/>
        <config key="torque_range" value="10"/>
        <config key="torque_noise" value="0.01"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.fieldbus">
      <instance name="fieldbus"/>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="arm">
        <config key="firmware" value="arm"/>
      </instance>
      <instance name="shoulder_pan_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="1"/>
      </instance>
      <instance name="shoulder_lift_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="2"/>
      </instance>
      <instance name="elbow_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="3"/>
      </instance>
      <instance name="wrist_1_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="4"/>
      </instance>
      <instance name="wrist_2_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="5"/>
      </instance>
      <instance name="wrist_3_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="6"/>
      </instance>
    </plugin>
  </extension>

  <!-- ctrl holds the joint angles for the arm controller to follow. The wrists are too light for
       their springs at this timestep, so MuJoCo carries a little of their rotors' inertia. -->
  <actuator>
    <plugin name="shoulder_pan" joint="shoulder_pan" instance="shoulder_pan_drive" actdim="2"
            ctrlrange="-6.2832 6.2832"/>
    <plugin name="shoulder_lift" joint="shoulder_lift" instance="shoulder_lift_drive" actdim="2"
            ctrlrange="-6.2832 6.2832"/>
    <plugin name="elbow" joint="elbow" instance="elbow_drive" actdim="2"
            ctrlrange="-3.1416 3.1416"/>
    <plugin name="wrist_1" joint="wrist_1" instance="wrist_1_drive" actdim="2"
            ctrlrange="-6.2832 6.2832" armature="0.002"/>
    <plugin name="wrist_2" joint="wrist_2" instance="wrist_2_drive" actdim="2"
            ctrlrange="-6.2832 6.2832" armature="0.002"/>
    <plugin name="wrist_3" joint="wrist_3" instance="wrist_3_drive" actdim="2"
            ctrlrange="-6.2832 6.2832" armature="0.002"/>
  </actuator>

  <sensor>
    <plugin name="shoulder_pan_jcb" instance="shoulder_pan_jcb"/>
    <plugin name="shoulder_pan_motor_encoder" instance="motor_encoder" objtype="actuator" objname="shoulder_pan"/>
    <plugin name="shoulder_pan_encoder" instance="joint_encoder" objtype="joint" objname="shoulder_pan"/>

    <plugin name="shoulder_lift_jcb" instance="shoulder_lift_jcb"/>
    <plugin name="shoulder_lift_motor_encoder" instance="motor_encoder" objtype="actuator" objname="shoulder_lift"/>
    <plugin name="shoulder_lift_encoder" instance="joint_encoder" objtype="joint" objname="shoulder_lift"/>

    <plugin name="elbow_jcb" instance="elbow_jcb"/>
    <plugin name="elbow_motor_encoder" instance="motor_encoder" objtype="actuator" objname="elbow"/>
    <plugin name="elbow_encoder" instance="joint_encoder" objtype="joint" objname="elbow"/>

    <plugin name="wrist_1_jcb" instance="wrist_1_jcb"/>
    <plugin name="wrist_1_motor_encoder" instance="motor_encoder" objtype="actuator" objname="wrist_1"/>
    <plugin name="wrist_1_encoder" instance="joint_encoder" objtype="joint" objname="wrist_1"/>

    <plugin name="wrist_2_jcb" instance="wrist_2_jcb"/>
    <plugin name="wrist_2_motor_encoder" instance="motor_encoder" objtype="actuator" objname="wrist_2"/>
    <plugin name="wrist_2_encoder" instance="joint_encoder" objtype="joint" objname="wrist_2"/>

    <plugin name="wrist_3_jcb" instance="wrist_3_jcb"/>
    <plugin name="wrist_3_motor_encoder" instance="motor_encoder" objtype="actuator" objname="wrist_3"/>
    <plugin name="wrist_3_encoder" instance="joint_encoder" objtype="joint" objname="wrist_3"/>

    <plugin name="arm" instance="arm"/>
    <plugin name="fieldbus" instance="fieldbus"/>
    <plugin name="wrist" instance="wrist" objtype="site" objname="flange"/>
  </sensor>

  <custom>
    <tuple name="shoulder_pan_jcb">
      <element objtype="actuator" objname="shoulder_pan"/>
      <element objtype="sensor" objname="shoulder_pan_motor_encoder"/>
      <element objtype="sensor" objname="shoulder_pan_encoder"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <tuple name="shoulder_lift_jcb">
      <element objtype="actuator" objname="shoulder_lift"/>
      <element objtype="sensor" objname="shoulder_lift_motor_encoder"/>
      <element objtype="sensor" objname="shoulder_lift_encoder"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <tuple name="elbow_jcb">
      <element objtype="actuator" objname="elbow"/>
      <element objtype="sensor" objname="elbow_motor_encoder"/>
      <element objtype="sensor" objname="elbow_encoder"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <tuple name="wrist_1_jcb">
      <element objtype="actuator" objname="wrist_1"/>
      <element objtype="sensor" objname="wrist_1_motor_encoder"/>
      <element objtype="sensor" objname="wrist_1_encoder"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <tuple name="wrist_2_jcb">
      <element objtype="actuator" objname="wrist_2"/>
      <element objtype="sensor" objname="wrist_2_motor_encoder"/>
      <element objtype="sensor" objname="wrist_2_encoder"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <tuple name="wrist_3_jcb">
      <element objtype="actuator" objname="wrist_3"/>
      <element objtype="sensor" objname="wrist_3_motor_encoder"/>
      <element objtype="sensor" objname="wrist_3_encoder"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <tuple name="arm">
      <element objtype="actuator" objname="shoulder_pan"/>
      <element objtype="actuator" objname="shoulder_lift"/>
      <element objtype="actuator" objname="elbow"/>
      <element objtype="actuator" objname="wrist_1"/>
      <element objtype="actuator" objname="wrist_2"/>
      <element objtype="actuator" objname="wrist_3"/>
      <element objtype="sensor" objname="wrist"/>
      <element objtype="sensor" objname="fieldbus"/>
    </tuple>
    <!-- The speeds and the move of the published study: see docs/analysis.md. -->
    <text name="jcbsim_characterize" data="speed=20deg/s,-30deg/s,40deg/s,-20deg/s,30deg/s,10deg/s;
      to=20deg,-60deg,60deg,-70deg,-70deg,20deg; time=4"/>
  </custom>

  <keyframe>
    <key name="nominal"
         qpos="0 -1.5707963267948966 1.5707963267948966 -1.5707963267948966 -1.5707963267948966 0"
         ctrl="0 -1.5707963267948966 1.5707963267948966 -1.5707963267948966 -1.5707963267948966 0"/>
    <key name="test"
         qpos="0.17453292519943295 -0.6981317007977318 1.0471975511965976
               -0.5235987755982988 0.7853981633974483 0.3490658503988659"
         ctrl="0.17453292519943295 -0.6981317007977318 1.0471975511965976
               -0.5235987755982988 0.7853981633974483 0.3490658503988659"/>
    <key name="zero"/>
  </keyframe>
</mujoco>
