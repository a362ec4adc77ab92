<!-- The biped's ankle and its jcb_dual board, with the foot in the air. ctrl is pitch, then roll. -->
<mujoco model="ankle">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="screw">
        <config key="gear_ratio" value="6911.504"/>
        <config key="rotor_inertia" value="1e-6"/>
        <config key="torque_constant" value="0.0105"/>
        <config key="resistance" value="2.4"/>
        <config key="inductance" value="0.001"/>
        <config key="supply_voltage" value="12"/>
        <config key="diode_drop" value="0.7"/>
        <config key="stiffness" value="1e5"/>
        <config key="damping" value="100"/>
        <config key="backlash" value="0.00039"/>
        <config key="coulomb_friction" value="21.8"/>
        <config key="efficiency" value="0.35"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="encoder">
        <config key="counts" value="48"/>
        <config key="bits" value="16"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.potentiometer">
      <instance name="pot">
        <config key="min" value="-2.5"/>
        <config key="max" value="2.5"/>
        <config key="bandwidth" value="100"/>
        <config key="noise" value="0.001"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.load_cell">
      <instance name="load">
        <config key="min" value="-250"/>
        <config key="max" value="250"/>
        <config key="bandwidth" value="500"/>
        <config key="noise" value="0.25"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.i2c">
      <instance name="bus"/>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="bench">
        <config key="firmware" value="bench"/>
      </instance>
      <instance name="ankle_jcb">
        <config key="firmware" value="jcb_dual"/>
        <config key="address" value="0x10"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <geom class="lever" pos="0.2 0 0.3" size="0.012 0.016 0.09"/>
    <geom class="lever" pos="0.1 0 0.365" size="0.11 0.04 0.004"/>
    <geom class="lever" pos="0 0 0.28" size="0.012 0.012 0.085"/>
    <site name="top_a" pos="0.155 0.03 0.36"/>
    <site name="top_b" pos="0.155 -0.03 0.36"/>
    <body name="foot" pos="0.2 0 0.2">
      <inertial pos="0.01 0 -0.03" mass="0.2" diaginertia="1.5e-4 4.4e-4 5.6e-4"/>
      <joint name="pitch" axis="0 1 0" damping="0.01" armature="2e-4"/>
      <joint name="roll" axis="1 0 0" damping="0.01" armature="2e-4"/>
      <geom class="lever" pos="-0.02 0 -0.015" size="0.03 0.034 0.018"/>
      <geom class="weight" type="box" pos="0.01 0 -0.039" size="0.08 0.045 0.006"/>
      <site name="bottom_a" pos="-0.045 0.03 0"/>
      <site name="bottom_b" pos="-0.045 -0.03 0"/>
    </body>
  </worldbody>

  <tendon>
    <spatial name="screw_a" width="0.004">
      <site site="top_a"/>
      <site site="bottom_a"/>
    </spatial>
    <spatial name="screw_b" width="0.004">
      <site site="top_b"/>
      <site site="bottom_b"/>
    </spatial>
  </tendon>

  <actuator>
    <plugin name="screw_a" tendon="screw_a" instance="screw" actdim="2"/>
    <plugin name="screw_b" tendon="screw_b" instance="screw" actdim="2"/>
  </actuator>

  <sensor>
    <plugin name="encoder_a" instance="encoder" objtype="actuator" objname="screw_a"/>
    <plugin name="load_a" instance="load" objtype="actuator" objname="screw_a"/>
    <plugin name="pitch_pot" instance="pot" objtype="joint" objname="pitch"/>
    <plugin name="encoder_b" instance="encoder" objtype="actuator" objname="screw_b"/>
    <plugin name="load_b" instance="load" objtype="actuator" objname="screw_b"/>
    <plugin name="roll_pot" instance="pot" objtype="joint" objname="roll"/>
    <plugin name="bus" instance="bus"/>
    <plugin name="ankle_jcb" instance="ankle_jcb"/>
    <plugin name="bench" instance="bench"/>
  </sensor>

  <custom>
    <tuple name="ankle_jcb">
      <element objtype="actuator" objname="screw_a"/>
      <element objtype="actuator" objname="screw_b"/>
      <element objtype="sensor" objname="encoder_a"/>
      <element objtype="sensor" objname="encoder_b"/>
      <element objtype="sensor" objname="pitch_pot"/>
      <element objtype="sensor" objname="roll_pot"/>
      <element objtype="sensor" objname="load_a"/>
      <element objtype="sensor" objname="load_b"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="bench">
      <element objtype="actuator" objname="screw_a"/>
      <element objtype="actuator" objname="screw_b"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <text name="bench" data="board variant=dual;
      set screw_counts=52800 screw_back=0.045 screw_side=0.03 screw_length=0.16;
      set pot_span=5 load_span=500 ramp_time=0.0125 mkpp=600 bkpp=6 kp_max=1150 kpd=0.01"/>
  </custom>
</mujoco>
