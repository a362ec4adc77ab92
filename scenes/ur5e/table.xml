<!-- The UR5e with a probe, and a table whose top is 300 mm above the base. -->
<mujoco model="UR5e at a table">
  <asset>
    <model name="tool" file="../../models/ur5e/probe.xml"/>
  </asset>
  <include file="../../models/ur5e/arm.xml"/>
  <include file="../studio.xml"/>
  <option cone="elliptic"/>
  <statistic center="-0.25 0 0.3" extent="1.1"/>

  <default>
    <default class="table_leg">
      <geom type="box" size="0.012 0.012 0.14" contype="0" conaffinity="0" rgba="0.3 0.3 0.33 1"/>
    </default>
  </default>

  <worldbody>
    <body name="table" pos="-0.55 -0.13 0">
      <!-- As soft as a rubber mat. -->
      <geom name="table" type="box" pos="0 0 0.29" size="0.2 0.25 0.01" priority="1" friction="0.2"
            solref="0.02 1" rgba="0.76 0.60 0.40 1"/>
      <geom class="table_leg" pos="0.17 0.22 0.14"/>
      <geom class="table_leg" pos="0.17 -0.22 0.14"/>
      <geom class="table_leg" pos="-0.17 0.22 0.14"/>
      <geom class="table_leg" pos="-0.17 -0.22 0.14"/>
    </body>
  </worldbody>

  <custom>
    <text name="arm" data="tool tip=0,0,0.1; payload mass=0.5 centre=0,0,0.025"/>
  </custom>
</mujoco>
