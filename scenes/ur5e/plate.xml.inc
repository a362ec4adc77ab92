<!-- The UR5e, and a hard plate whose top is 20 mm above the base. The file that includes this one
     names the tool: MuJoCo 3.12 misses a <model> of an included file if it was given a relative
     path. -->
<mujoco>
  <include file="../../models/ur5e/arm.xml"/>
  <include file="../studio.xml"/>
  <option cone="elliptic"/>
  <statistic center="-0.3 0 0.2" extent="1.1"/>

  <extension>
    <plugin plugin="jcbsim.surface">
      <instance name="hard"><config key="stiffness" value="1e6"/></instance>
    </plugin>
  </extension>

  <worldbody>
    <geom name="plate" type="box" pos="-0.49 0 0.01" size="0.14 0.38 0.01" priority="1"
          friction="0.2" rgba="0.76 0.60 0.40 1"/>
  </worldbody>

  <sensor>
    <plugin name="plate" instance="hard" objtype="geom" objname="plate"/>
  </sensor>
</mujoco>
