<!-- Three joints on rigid gears under the `joints` supervisor: a lever that takes the legged command,
     a wheel whose ctrl is its speed, and a light finger on a slide whose ctrl is its position. -->
<mujoco model="joints">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="planetary">
        <config key="gear_ratio" value="6.33"/>
        <config key="rotor_inertia" value="1e-4"/>
        <config key="torque_constant" value="0.1"/>
        <config key="current_limit" value="30"/>
      </instance>
      <instance name="screw">
        <config key="gear_ratio" value="1000"/>
        <config key="rotor_inertia" value="1e-7"/>
        <config key="torque_constant" value="0.01"/>
        <config key="current_limit" value="2"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="motor_encoder">
        <config key="type" value="absolute"/>
        <config key="counts" value="65536"/>
        <config key="bits" value="16"/>
      </instance>
      <instance name="joint_encoder">
        <config key="type" value="absolute"/>
        <config key="counts" value="524288"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.axis">
      <instance name="legged"><config key="type" value="legged"/></instance>
      <instance name="speed"><config key="type" value="velocity"/><config key="kv" value="2"/></instance>
      <instance name="grip">
        <config key="type" value="position"/><config key="kp" value="800"/><config key="kv" value="20"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.fieldbus"><instance name="bus"/></plugin>
    <plugin plugin="jcbsim.board">
      <instance name="servo_jcb"><config key="firmware" value="jcb_servo"/></instance>
      <instance name="supervisor"><config key="firmware" value="joints"/></instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="2" diaginertia="0.05 0.05 0.05"/>
      <joint name="knee" axis="0 0 1" range="-2 2"/>
      <geom class="lever"/>
    </body>
    <body name="wheel" pos="0.35 0 0.1">
      <inertial pos="0 0 0" mass="2" diaginertia="0.01 0.01 0.01"/>
      <joint name="wheel" axis="0 1 0"/>
      <geom class="weight" size="0.08 0.02" zaxis="0 1 0"/>
    </body>
    <body name="finger" pos="-0.35 0 0.1">
      <inertial pos="0 0 0" mass="0.02" diaginertia="1e-5 1e-5 1e-5"/>
      <joint name="finger" type="slide" axis="0 1 0" range="-0.05 0.05"/>
      <geom class="weight" size="0.01 0.03"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="knee" joint="knee" instance="planetary" actdim="2" armature="0.00400689"/>
    <plugin name="wheel" joint="wheel" instance="planetary" actdim="2" armature="0.00400689"/>
    <plugin name="finger" joint="finger" instance="screw" actdim="2" armature="0.1"/>
    <general name="knee_position" joint="knee" gainprm="0"/>
    <general name="knee_speed" joint="knee" gainprm="0"/>
    <general name="knee_kp" joint="knee" gainprm="0"/>
    <general name="knee_kd" joint="knee" gainprm="0"/>
  </actuator>

  <sensor>
    <plugin name="knee_motor" instance="motor_encoder" objtype="actuator" objname="knee"/>
    <plugin name="knee_joint" instance="joint_encoder" objtype="joint" objname="knee"/>
    <plugin name="knee_jcb" instance="servo_jcb"/>
    <plugin name="knee_axis" instance="legged" objtype="actuator" objname="knee"/>
    <plugin name="wheel_motor" instance="motor_encoder" objtype="actuator" objname="wheel"/>
    <plugin name="wheel_joint" instance="joint_encoder" objtype="joint" objname="wheel"/>
    <plugin name="wheel_jcb" instance="servo_jcb"/>
    <plugin name="wheel_axis" instance="speed" objtype="actuator" objname="wheel"/>
    <plugin name="finger_motor" instance="motor_encoder" objtype="actuator" objname="finger"/>
    <plugin name="finger_joint" instance="joint_encoder" objtype="joint" objname="finger"/>
    <plugin name="finger_jcb" instance="servo_jcb"/>
    <plugin name="finger_axis" instance="grip" objtype="actuator" objname="finger"/>
    <plugin name="bus" instance="bus"/>
    <plugin name="supervisor" instance="supervisor"/>
  </sensor>

  <custom>
    <tuple name="knee_jcb">
      <element objtype="actuator" objname="knee"/>
      <element objtype="sensor" objname="knee_motor"/>
      <element objtype="sensor" objname="knee_joint"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="wheel_jcb">
      <element objtype="actuator" objname="wheel"/>
      <element objtype="sensor" objname="wheel_motor"/>
      <element objtype="sensor" objname="wheel_joint"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="finger_jcb">
      <element objtype="actuator" objname="finger"/>
      <element objtype="sensor" objname="finger_motor"/>
      <element objtype="sensor" objname="finger_joint"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="supervisor">
      <element objtype="sensor" objname="bus"/>
      <element objtype="sensor" objname="knee_axis"/>
      <element objtype="sensor" objname="wheel_axis"/>
      <element objtype="sensor" objname="finger_axis"/>
    </tuple>
  </custom>
</mujoco>
