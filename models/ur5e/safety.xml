<!-- A safety circuit for arm.xml; include it after that. The actuator "emergency_stop" is its button,
     and moves nothing. The speed limit is 10% above the joints' rating. -->
<mujoco>
  <extension>
    <plugin plugin="jcbsim.safety">
      <instance name="safety">
        <config key="speed_limit" value="3.46"/>
        <config key="delay" value="0.01"/>
      </instance>
    </plugin>
  </extension>
  <actuator>
    <general name="emergency_stop" joint="shoulder_pan" gainprm="0" ctrlrange="0 1"/>
  </actuator>
  <sensor>
    <plugin name="safety" instance="safety" objtype="actuator" objname="emergency_stop"/>
  </sensor>
  <custom>
    <tuple name="safety">
      <element objtype="actuator" objname="shoulder_pan"/>
      <element objtype="actuator" objname="shoulder_lift"/>
      <element objtype="actuator" objname="elbow"/>
      <element objtype="actuator" objname="wrist_1"/>
      <element objtype="actuator" objname="wrist_2"/>
      <element objtype="actuator" objname="wrist_3"/>
      <element objtype="sensor" objname="arm"/>
    </tuple>
  </custom>
</mujoco>
