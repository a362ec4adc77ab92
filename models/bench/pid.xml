<!-- A damped lever behind a slow amplifier, under the textbook `pid` image. ctrl is the target angle.
     From amps to radians it is 1 / (s·(0.0184·s + 0.184)·(s/98.7 + 1)), whose ultimate gain is 20
     A/rad with a period of 0.2 s. -->
<mujoco model="pid">
  <compiler angle="radian"/>
  <option timestep="0.0005" integrator="implicitfast"/>
  <include file="stand.xml"/>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="gearmotor">
        <config key="gear_ratio" value="20"/>
        <config key="rotor_inertia" value="2e-5"/>
        <config key="torque_constant" value="0.05"/>
        <config key="current_bandwidth" value="15.708"/>
        <config key="viscous_friction" value="0.184"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.encoder">
      <instance name="encoder">
        <config key="counts" value="4194304"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="pid">
        <config key="firmware" value="pid"/>
      </instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="lever" pos="0 0 0.2">
      <inertial pos="0 0 0" mass="0.5" diaginertia="0.0104 0.0104 0.0104"/>
      <joint name="shaft" axis="0 0 1"/>
      <geom class="lever"/>
      <geom class="weight" pos="0.15 0 0"/>
      <geom class="weight" pos="-0.15 0 0"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="shaft" joint="shaft" instance="gearmotor" actdim="2" armature="0.008"/>
  </actuator>

  <sensor>
    <plugin name="encoder" instance="encoder" objtype="joint" objname="shaft"/>
    <plugin name="pid" instance="pid"/>
  </sensor>

  <custom>
    <tuple name="pid">
      <element objtype="actuator" objname="shaft"/>
      <element objtype="sensor" objname="encoder"/>
    </tuple>
    <text name="pid" data="set kp=5"/>
  </custom>
</mujoco>
