<!-- The hip rig, turned by MuJoCo's dcmotor: rigid, with cogging and LuGre friction. The test
     leaves of the rig's own drive only the bridge, whose voltage it passes on. -->
<mujoco model="dcmotor">
  <include file="hip.xml"/>
  <actuator>
    <dcmotor name="motor" joint="hip" gear="200" armature="2.8e-6" motorconst="0.009"
             resistance="3" inductance="0.002" damping="5e-6" cogging="0.0005 6 0"
             lugre="0.05 1e-4 0.0035 0.005 10"/>
  </actuator>
</mujoco>
