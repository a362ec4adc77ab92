<!-- A lane of uneven ground, of which the RCU knows nothing. Each piece is a body, so that a
     scenario can see the weight on it. The plates slope by 4° and rise from the floor's level. -->
<mujoco model="biped on uneven ground">
  <include file="flat.xml"/>

  <default>
    <default class="ground">
      <geom type="box" rgba="0.35 0.50 0.70 1"/>
    </default>
  </default>

  <worldbody>
    <!-- Under the right foot only, and higher on its outer side. -->
    <body name="roll_plate" pos="0.34 0.01 0" euler="-0.069813 0 0" childclass="ground">
      <geom pos="0 -0.15 -0.015" size="0.13 0.15 0.015"/>
    </body>
    <!-- 10 mm high, under the left foot only. -->
    <body name="block" pos="0.78 0.21 0" childclass="ground">
      <geom size="0.13 0.2 0.01"/>
    </body>
    <body name="up_plate" pos="1.08 0 0" euler="0 -0.069813 0" childclass="ground">
      <geom pos="0.11 0 -0.01" size="0.11 0.5 0.01"/>
    </body>
    <body name="down_plate" pos="1.519 0 0" euler="0 0.069813 0" childclass="ground">
      <geom pos="-0.11 0 -0.01" size="0.11 0.5 0.01"/>
    </body>
  </worldbody>
</mujoco>
