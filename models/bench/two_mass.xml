<!-- A rotor of 0.2 kg·m² and a link of 0.5 kg·m² on a spring of 10,000 N·m/rad, with no losses and no
     board. ctrl is the current, and an amp gives 10 N·m. -->
<mujoco model="two_mass">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
        <config key="gear_ratio" value="100"/>
        <config key="rotor_inertia" value="2e-5"/>
        <config key="torque_constant" value="0.1"/>
        <config key="stiffness" value="10000"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="10" diaginertia="0.5 0.5 0.5"/>
      <joint name="shaft" axis="0 0 1"/>
      <geom class="lever"/>
      <geom class="weight" pos="0.15 0 0"/>
      <geom class="weight" pos="-0.15 0 0"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="shaft" joint="shaft" instance="gearmotor" actdim="2"/>
  </actuator>
</mujoco>
