<!-- The floor, sky and light that the scenes share. -->
<mujoco>
  <visual>
    <global azimuth="140" elevation="-18" offwidth="1280" offheight="960"/>
    <headlight ambient="0.35 0.35 0.35" diffuse="0.45 0.45 0.45" specular="0.1 0.1 0.1"/>
    <rgba haze="0.86 0.89 0.93 1"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.62 0.72 0.85" rgb2="0.93 0.94 0.96"
             width="64" height="384"/>
    <texture name="floor" type="2d" builtin="checker" rgb1="0.62 0.65 0.69" rgb2="0.55 0.58 0.62"
             width="128" height="128"/>
    <material name="floor" texture="floor" texuniform="true" texrepeat="5 5"/>
  </asset>

  <worldbody>
    <light pos="1 -1 3" dir="-0.3 0.3 -1" diffuse="0.5 0.5 0.5"/>
    <geom name="floor" type="plane" size="0 0 0.1" material="floor"/>
  </worldbody>
</mujoco>
