<!-- The UR5e with a 2 kg payload, of which its controller knows nothing, and a safety circuit. -->
<mujoco model="UR5e with 2 kg">
  <asset>
    <model name="tool" file="../../models/ur5e/weight.xml"/>
  </asset>
  <include file="../../models/ur5e/arm.xml"/>
  <include file="../../models/ur5e/safety.xml"/>
  <include file="../studio.xml"/>
  <statistic center="-0.2 0 0.3" extent="1.2"/>
</mujoco>
