<!-- The biped on a flat floor. At power-up it bends its knees and stands. -->
<mujoco model="biped on a flat floor">
  <include file="../../models/biped/biped.xml"/>
  <include file="../studio.xml"/>
  <statistic center="0 0 0.3" extent="0.8"/>
</mujoco>
