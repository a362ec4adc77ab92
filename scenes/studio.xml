<!-- The floor, sky and light that the scenes share. The floor's tiles are 200 mm wide. -->
<mujoco>
  <visual>
    <global azimuth="125" elevation="-16" offwidth="1280" offheight="960"/>
    <headlight ambient="0.42 0.42 0.43" diffuse="0.3 0.3 0.3" specular="0.05 0.05 0.05"/>
    <map force="0.003" haze="0.5" shadowclip="2"/>
    <scale forcewidth="0.08" contactwidth="0.2" contactheight="0.05"/>
    <rgba haze="0.78 0.83 0.89 1" force="0.95 0.25 0.2 1" contactforce="0.15 0.45 0.95 1"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.60 0.68 0.79" rgb2="1 1 0.99"
             width="64" height="384"/>
    <texture name="floor" type="2d" builtin="checker" rgb1="0.58 0.64 0.72" rgb2="0.54 0.60 0.68"
             width="256" height="256"/>
    <material name="floor" texture="floor" texuniform="true" texrepeat="5 5" specular="0"
              emission="0.12"/>
  </asset>

  <worldbody>
    <light type="directional" pos="0.6 -1.2 3" dir="-0.2 0.4 -1" diffuse="0.42 0.41 0.39"
           specular="0.25 0.25 0.25"/>
    <geom name="floor" type="plane" size="0 0 0.1" material="floor"/>
  </worldbody>
</mujoco>
