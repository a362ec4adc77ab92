<!-- Two slow joints, on a third whose limits are large numbers that mean none. -->
<robot name="slow">
  <link name="base"/>
  <link name="turret">
    <inertial>
      <origin xyz="0.025 0 0"/>
      <mass value="1"/>
      <inertia ixx="0.001" iyy="0.0012" izz="0.0012" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.05 0 0"/><geometry><sphere radius="0.02"/></geometry></collision>
  </link>
  <link name="upper">
    <inertial>
      <origin xyz="0.15 0 0"/>
      <mass value="1"/>
      <inertia ixx="0.001" iyy="0.0085" izz="0.0085" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.3 0 0"/><geometry><sphere radius="0.02"/></geometry></collision>
  </link>
  <link name="lower">
    <inertial>
      <origin xyz="0.15 0 0"/>
      <mass value="0.5"/>
      <inertia ixx="0.001" iyy="0.0047" izz="0.0047" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.3 0 0"/><geometry><sphere radius="0.02"/></geometry></collision>
  </link>
  <joint name="pan" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1e16" upper="1e16" effort="20" velocity="10000"/>
  </joint>
  <joint name="lift" type="revolute">
    <parent link="turret"/><child link="upper"/><origin xyz="0.05 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="20" velocity="0.2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper"/><child link="lower"/><origin xyz="0.3 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="10" velocity="0.2"/>
  </joint>
</robot>
