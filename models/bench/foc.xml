<!-- servo.xml down to the phases: a brushless motor and its inverter under a jcb_foc board. ctrl is
     the target angle, or the speed or torque after the console's `control mode=...`. -->
<mujoco model="foc">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.7e-4"/>
        <config key="torque_constant" value="0.12"/>
        <config key="pole_pairs" value="7"/>
        <config key="resistance" value="0.2"/>
        <config key="inductance" value="3e-4"/>
        <config key="electrical_offset" value="1"/>
        <config key="supply_voltage" value="48"/>
        <config key="diode_drop" value="0.7"/>
        <config key="dead_time" value="3e-7"/>
        <config key="sense_range" value="25"/>
        <config key="sense_noise" value="0.015"/>
        <config key="sense_offset" value="0.1 -0.06 0.03"/>
        <config key="sense_gain_error" value="0.004 -0.003 0"/>
        <config key="stiffness" value="37000"/>
        <config key="damping" value="20"/>
        <config key="coulomb_friction" value="6"/>
        <config key="breakaway_friction" value="7.2"/>
        <config key="viscous_friction" value="3.82"/>
        <config key="brake_torque" value="200"/>
        <config key="brake_time" value="0.005"/>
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
      <instance name="elbow_jcb">
        <config key="firmware" value="jcb_foc"/>
        <config key="address" value="0x10"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="10" diaginertia="0.8 0.8 0.8"/>
      <joint name="elbow" axis="0 0 1"/>
      <geom class="lever"/>
      <geom class="weight" pos="0.15 0 0"/>
      <geom class="weight" pos="-0.15 0 0"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="elbow" joint="elbow" instance="gearmotor" actdim="2"/>
  </actuator>

  <sensor>
    <plugin name="motor_encoder" instance="motor_encoder" objtype="actuator" objname="elbow"/>
    <plugin name="joint_encoder" instance="joint_encoder" objtype="joint" objname="elbow"/>
    <plugin name="bus" instance="bus"/>
    <plugin name="elbow_jcb" instance="elbow_jcb"/>
    <plugin name="bench" instance="bench"/>
  </sensor>

  <custom>
    <tuple name="elbow_jcb">
      <element objtype="actuator" objname="elbow"/>
      <element objtype="sensor" objname="motor_encoder"/>
      <element objtype="sensor" objname="joint_encoder"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="bench">
      <element objtype="actuator" objname="elbow"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <text name="bench" data="board variant=servo;
      set encoder_counts=1638400 joint_counts=524288 torque_constant=12 gear_stiffness=37000;
      set pole_pairs=7 motor_zero=1968 current_span=50 resistance=0.2 inductance=3e-4 dead_time=3e-7;
      set current_bandwidth=1000 trip_current=20 rated_current=6 overload=500;
      set position_min=-3 position_max=3 torque_limit=150 speed_limit=3.14 timeout=0.02;
      set position_gain=40 speed_gain=680 speed_integral=20 speed_filter=0.0005;
      set stiffness_unit=37 damping_unit=6.8"/>
  </custom>
</mujoco>
