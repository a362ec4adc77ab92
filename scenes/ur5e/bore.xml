<!-- A chamfered bore of 20.5 mm across its 16 flats, with its mouth at the origin. It is a model of
     its own because MuJoCo 3.12 crashes on a <replicate> in a model that has plugins. -->
<mujoco model="bore">
  <option timestep="0.0005" integrator="implicitfast" cone="elliptic"/>
  <default>
    <geom type="box" contype="0" priority="1" friction="0.15" rgba="0.55 0.62 0.70 1"/>
  </default>
  <worldbody>
    <replicate count="16" euler="0 0 22.5">
      <geom pos="0.01525 0 -0.0215" size="0.005 0.004 0.0185"/>
      <geom pos="0.0131642 0 -0.0029142" size="0.0021213 0.004 0.002" euler="0 -45 0"/>
    </replicate>
  </worldbody>
</mujoco>
