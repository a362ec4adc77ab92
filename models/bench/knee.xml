<!-- The biped's knee drive and its jcb_torque board, turning a balanced lever about the
     vertical. ctrl is the target angle. -->
<mujoco model="knee">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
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
        <config key="supply_voltage" value="12"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="encoder">
        <config key="counts" value="64"/>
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
        <config key="min" value="-10"/>
        <config key="max" value="10"/>
        <config key="bandwidth" value="500"/>
        <config key="noise" value="0.01"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.i2c">
      <instance name="bus"/>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="bench">
        <config key="firmware" value="bench"/>
      </instance>
      <instance name="knee_jcb">
        <config key="firmware" value="jcb_torque"/>
        <config key="address" value="0x10"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.02 0.02"/>
      <joint name="knee" axis="0 0 1" damping="0.01"/>
      <geom class="lever"/>
      <geom class="weight" pos="0.15 0 0"/>
      <geom class="weight" pos="-0.15 0 0"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="knee" joint="knee" instance="gearmotor" actdim="2"/>
  </actuator>

  <sensor>
    <plugin name="encoder" instance="encoder" objtype="actuator" objname="knee"/>
    <plugin name="pot" instance="pot" objtype="joint" objname="knee"/>
    <plugin name="load" instance="load" objtype="actuator" objname="knee"/>
    <plugin name="bus" instance="bus"/>
    <plugin name="knee_jcb" instance="knee_jcb"/>
    <plugin name="bench" instance="bench"/>
  </sensor>

  <custom>
    <tuple name="knee_jcb">
      <element objtype="actuator" objname="knee"/>
      <element objtype="sensor" objname="encoder"/>
      <element objtype="sensor" objname="pot"/>
      <element objtype="sensor" objname="load"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="bench">
      <element objtype="actuator" objname="knee"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <text name="bench" data="board variant=torque;
      set encoder_counts=8960 pot_span=5 load_span=20 ramp_time=0.0125 dead_band=0.002;
      set kpp=0.7 kpf=0.1 kp_max=35 ki=2.8 ki_max=140 kpd=0.012"/>
  </custom>
</mujoco>
