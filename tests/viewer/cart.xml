<!-- A red cart on a spring of 100 N/m, which its board pushes with 1 N an amp: it rests at 10 mm an
     amp. The camera sees x to the right. -->
<mujoco model="cart">
  <option timestep="0.001" integrator="implicitfast"/>
  <statistic center="0 0 0" extent="1"/>
  <visual>
    <global azimuth="90" elevation="0"/>
    <quality shadowsize="0" offsamples="0"/>
  </visual>

  <extension>
    <plugin plugin="jcbsim.drive">
      <instance name="motor">
        <config key="gear_ratio" value="1"/>
        <config key="rotor_inertia" value="0.1"/>
      </instance>
    </plugin>
    <plugin plugin="jcbsim.board">
      <instance name="brain"><config key="firmware" value="pusher"/></instance>
    </plugin>
  </extension>

  <worldbody>
    <body name="cart">
      <joint name="rail" type="slide" axis="1 0 0" stiffness="100" damping="20"/>
      <geom type="box" size="0.1 0.1 0.1" mass="0.9" rgba="1 0 0 1"/>
    </body>
  </worldbody>

  <actuator>
    <plugin name="motor" joint="rail" instance="motor" actdim="2" armature="0.1"/>
    <motor name="helper" joint="rail" ctrlrange="-10 10"/>
  </actuator>

  <sensor><plugin name="brain" instance="brain"/></sensor>

  <custom>
    <tuple name="brain"><element objtype="actuator" objname="motor"/></tuple>
  </custom>
</mujoco>
