<!-- A weighted arm that hangs from a gearmotor. ctrl is the target angle. -->
<mujoco model="pendulum">
  <option timestep="0.0005" integrator="implicitfast"/>

  <worldbody>
    <light pos="0.5 -1 1.5" dir="-0.3 0.6 -1"/>
    <geom type="plane" size="0.5 0.5 0.01" rgba="0.35 0.37 0.4 1"/>
    <geom type="box" pos="0 0.06 0.2" size="0.03 0.03 0.22" contype="0" conaffinity="0"/>
    <body name="arm" pos="0 0 0.4">
      <joint name="shoulder" axis="0 1 0" damping="0.01"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.25" size="0.012" mass="0.1"/>
      <geom pos="0 0 -0.25" size="0.035" mass="0.3" rgba="0.85 0.42 0.1 1"/>
    </body>
  </worldbody>

  <!-- The types of the parts, with the figures of their data sheets. -->
  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="1.5e-6"/>
        <config key="torque_constant" value="0.012"/>
        <config key="resistance" value="2.5"/>
        <config key="supply_voltage" value="12"/>
        <config key="stiffness" value="300"/>
        <config key="damping" value="0.5"/>
        <config key="backlash" value="0.005"/>
        <config key="coulomb_friction" value="0.15"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="encoder">
        <config key="counts" value="128"/>
        <config key="bits" value="16"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="board"><config key="firmware" value="joint"/></instance>
    </plugin>
  </extension>

  <!-- The parts themselves. -->
  <actuator>
    <plugin name="shoulder" joint="shoulder" instance="gearmotor" actdim="2"/>
  </actuator>
  <sensor>
    <plugin name="encoder" instance="encoder" objtype="actuator" objname="shoulder"/>
    <plugin name="board" instance="board"/>
  </sensor>

  <!-- What is plugged into the board. -->
  <custom>
    <tuple name="board">
      <element objtype="actuator" objname="shoulder"/>
      <element objtype="sensor" objname="encoder"/>
    </tuple>
  </custom>
</mujoco>
