<!-- The biped walks by itself in any MuJoCo host. The text is typed at the RCU's console at
     power-up. -->
<mujoco model="biped walking">
  <include file="flat.xml"/>
  <custom>
    <text name="rcu" data="walk"/>
  </custom>
</mujoco>
