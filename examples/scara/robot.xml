<!-- The drives, sensors, buses and boards of the arm in links.xml. ctrl is each joint's target. -->
<mujoco model="scara">
  <include file="links.xml"/>

  <!-- One period of the elbow's current loop. -->
  <option timestep="0.00005" integrator="implicitfast"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="shoulder_motor">
        <config key="gear_ratio" value="80"/>
        <config key="rotor_inertia" value="5e-6"/>
        <config key="torque_constant" value="0.03"/>
        <config key="resistance" value="3"/>
        <config key="supply_voltage" value="12"/>
        <config key="stiffness" value="2000"/>
        <config key="damping" value="2"/>
        <config key="coulomb_friction" value="0.2"/>
      </instance>
      <instance name="elbow_motor">
        <config key="gear_ratio" value="30"/>
        <config key="rotor_inertia" value="5e-6"/>
        <config key="torque_constant" value="0.03"/>
        <config key="resistance" value="1.2"/>
        <config key="inductance" value="0.001"/>
        <config key="supply_voltage" value="24"/>
        <config key="stiffness" value="1500"/>
        <config key="damping" value="1"/>
        <config key="coulomb_friction" value="0.05"/>
      </instance>
      <instance name="lift_screw">
        <config key="gear_ratio" value="628.3185"/>
        <config key="rotor_inertia" value="5e-6"/>
        <config key="torque_constant" value="0.03"/>
        <config key="current_bandwidth" value="1000"/>
        <config key="stiffness" value="1e6"/>
        <config key="damping" value="200"/>
        <config key="coulomb_friction" value="1"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.magnetic_encoder">
      <instance name="shoulder_encoder">
        <config key="address" value="0"/>
        <config key="noise" value="0.0002"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="elbow_encoder">
        <config key="counts" value="4096"/>
        <config key="bits" value="16"/>
      </instance>
      <instance name="lift_encoder"><config key="counts" value="1024"/></instance>
    </plugin>
    <plugin plugin="jcbsim.current_sensor">
      <instance name="elbow_shunt">
        <config key="min" value="-10"/>
        <config key="max" value="10"/>
        <config key="noise" value="0.01"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.spi"><instance name="spi"/></plugin>
    <plugin plugin="jcbsim.can"><instance name="can"/></plugin>
    <plugin plugin="jcbsim.board">
      <instance name="shoulder_board"><config key="firmware" value="shoulder"/></instance>
      <instance name="elbow_board"><config key="firmware" value="elbow"/></instance>
      <instance name="lift_board"><config key="firmware" value="lift"/></instance>
    </plugin>
  </extension>

  <actuator>
    <plugin name="shoulder" joint="shoulder" instance="shoulder_motor" actdim="2"/>
    <plugin name="elbow" joint="elbow" instance="elbow_motor" actdim="2"/>
    <plugin name="lift" joint="lift" instance="lift_screw" actdim="2"/>
  </actuator>

  <sensor>
    <plugin name="shoulder_encoder" instance="shoulder_encoder" objtype="joint" objname="shoulder"/>
    <plugin name="elbow_encoder" instance="elbow_encoder" objtype="actuator" objname="elbow"/>
    <plugin name="elbow_shunt" instance="elbow_shunt" objtype="actuator" objname="elbow"/>
    <plugin name="lift_encoder" instance="lift_encoder" objtype="actuator" objname="lift"/>
    <plugin name="spi" instance="spi"/>
    <plugin name="can" instance="can"/>
    <plugin name="shoulder_board" instance="shoulder_board"/>
    <plugin name="elbow_board" instance="elbow_board"/>
    <plugin name="lift_board" instance="lift_board"/>
  </sensor>

  <custom>
    <tuple name="shoulder_encoder"><element objtype="sensor" objname="spi"/></tuple>
    <tuple name="shoulder_board">
      <element objtype="actuator" objname="shoulder"/>
      <element objtype="sensor" objname="spi"/>
    </tuple>
    <tuple name="elbow_board">
      <element objtype="actuator" objname="elbow"/>
      <element objtype="sensor" objname="elbow_encoder"/>
      <element objtype="sensor" objname="elbow_shunt"/>
      <element objtype="sensor" objname="can"/>
    </tuple>
    <!-- It has one motor output, so of the elbow it gets only the set-point. -->
    <tuple name="lift_board">
      <element objtype="actuator" objname="lift"/>
      <element objtype="actuator" objname="elbow"/>
      <element objtype="sensor" objname="lift_encoder"/>
      <element objtype="sensor" objname="can"/>
    </tuple>
  </custom>
</mujoco>
