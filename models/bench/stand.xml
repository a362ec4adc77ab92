<!-- The looks that the rigs share: a pedestal with a motor, and a lever with two weights. -->
<mujoco>
  <default>
    <default class="stand">
      <geom type="cylinder" contype="0" conaffinity="0" rgba="0.2 0.2 0.23 1"/>
      <default class="lever">
        <geom type="box" size="0.17 0.015 0.005" rgba="0.78 0.80 0.83 1"/>
      </default>
      <default class="weight">
        <geom size="0.03 0.02" rgba="0.85 0.42 0.10 1"/>
      </default>
    </default>
  </default>

  <worldbody>
    <light pos="0.5 -0.5 1.5" dir="-0.3 0.3 -1"/>
    <geom class="stand" fromto="0 0 0 0 0 0.015" size="0.1"/>
    <geom class="stand" fromto="0 0 0.015 0 0 0.15" size="0.035"/>
    <geom class="stand" fromto="0 0 0.15 0 0 0.2" size="0.008" rgba="0.78 0.80 0.83 1"/>
  </worldbody>
</mujoco>
