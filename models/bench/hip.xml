<!-- The biped's hip roll drive and its jcb_position board, turning a balanced lever about the
     vertical. ctrl is the target angle. -->
<mujoco model="hip">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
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
    <plugin plugin="jcbsim.i2c">
      <instance name="bus"/>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="bench">
        <config key="firmware" value="bench"/>
      </instance>
      <instance name="hip_jcb">
        <config key="firmware" value="jcb_position"/>
        <config key="address" value="0x10"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.02 0.02"/>
      <joint name="hip" axis="0 0 1" damping="0.01"/>
      <geom class="lever"/>
      <geom class="weight" pos="0.15 0 0"/>
      <geom class="weight" pos="-0.15 0 0"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="hip" joint="hip" instance="gearmotor" actdim="2"/>
  </actuator>

  <sensor>
    <plugin name="encoder" instance="encoder" objtype="actuator" objname="hip"/>
    <plugin name="pot" instance="pot" objtype="joint" objname="hip"/>
    <plugin name="bus" instance="bus"/>
    <plugin name="hip_jcb" instance="hip_jcb"/>
    <plugin name="bench" instance="bench"/>
  </sensor>

  <custom>
    <tuple name="hip_jcb">
      <element objtype="actuator" objname="hip"/>
      <element objtype="sensor" objname="encoder"/>
      <element objtype="sensor" objname="pot"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <tuple name="bench">
      <element objtype="actuator" objname="hip"/>
      <element objtype="sensor" objname="bus"/>
    </tuple>
    <text name="bench" data="board variant=position;
      set encoder_counts=12800 pot_span=5 ramp_time=0.0125 dead_band=0.002;
      set kpp=0.196 kp_max=50 ki=0.784 ki_max=200 kpd=0.012"/>
  </custom>
</mujoco>
