<!-- A rotary inverted pendulum. The UR5e's elbow drive and its jcb_servo board turn an arm, on whose
     end a pole of 1 m stands freely. ctrl is the arm's target angle. -->
<mujoco model="pole">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="../../models/bench/stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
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
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="motor_encoder">
        <config key="type" value="absolute"/>
        <config key="counts" value="16384"/>
        <config key="bits" value="14"/>
      </instance>
      <instance name="joint_encoder">
        <config key="type" value="absolute"/>
        <config key="counts" value="524288"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.fieldbus">
      <instance name="bus"/>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="bench">
        <config key="firmware" value="bench"/>
      </instance>
      <instance name="arm_jcb">
        <config key="firmware" value="jcb_servo"/>
        <config key="address" value="0x10"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="10" diaginertia="0.8 0.8 0.8"/>
      <joint name="arm" axis="0 0 1"/>
      <geom class="lever" pos="0.12 0 0" size="0.28 0.015 0.005"/>
      <geom class="weight" pos="-0.13 0 0"/>
      <body name="pole" pos="0.41 0 0">
        <joint name="tilt" axis="-1 0 0" damping="0.0005"/>
        <geom class="weight" type="capsule" fromto="0 0 0 0 0 1" size="0.008" mass="0.3"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <plugin name="arm" joint="arm" instance="gearmotor" actdim="2"/>
  </actuator>

  <sensor>
    <plugin name="motor_encoder" instance="motor_encoder" objtype="actuator" objname="arm"/>
    <plugin name="joint_encoder" instance="joint_encoder" objtype="joint" objname="arm"/>
    <plugin name="bus" instance="bus"/>
    <plugin name="arm_jcb" instance="arm_jcb"/>
    <plugin name="bench" instance="bench"/>
  </sensor>

  <custom>
    <tuple name="arm_jcb">
      <element objtype="actuator" objname="arm"/>
      <element objtype="sensor" objname="motor_encoder"/>
      <element objtype="sensor" objname="joint_encoder"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="bench">
      <element objtype="actuator" objname="arm"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <text name="bench" data="board variant=servo;
      set encoder_counts=1638400 joint_counts=524288 torque_constant=12 gear_stiffness=37000;
      set position_min=-3 position_max=3 torque_limit=150 speed_limit=3.14 timeout=0.02;
      set position_gain=40 speed_gain=680 speed_integral=20 speed_filter=0.0005"/>
  </custom>
</mujoco>
