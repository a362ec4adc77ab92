<!-- A hole on a post, of 1e5 N/m at each point of contact. Its mouth is 365 mm high, and 2 mm to the side of where a UR5e points in
     its nominal pose. -->
<mujoco model="hole">
  <option timestep="0.0005" integrator="implicitfast" cone="elliptic"/>
  <asset>
    <model name="bore" file="bore.xml"/>
  </asset>
  <extension>
    <plugin plugin="jcbsim.surface">
      <instance name="hard"><config key="stiffness" value="1e5"/></instance>
    </plugin>
  </extension>
  <worldbody>
    <body name="hole" pos="-0.4903 -0.1321 0.365">
      <attach model="bore" prefix="bore_"/>
      <geom type="cylinder" pos="0 0 -0.2025" size="0.025 0.1625" contype="0" conaffinity="0"
            rgba="0.3 0.3 0.33 1"/>
    </body>
  </worldbody>
  <sensor>
    <plugin name="hole" instance="hard" objtype="body" objname="hole"/>
  </sensor>
</mujoco>
