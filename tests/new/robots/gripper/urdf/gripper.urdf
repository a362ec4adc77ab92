<?xml version="1.0"?>
<!-- A turning gripper as URDFs come: meshes in a package, one as text and one as COLLADA, a mimic
     finger, a continuous joint with limits of 0, and an inertia that no body has. -->
<robot name="gripper">
  <link name="mount"/>
  <link name="palm">
    <inertial><origin xyz="0 0 0"/><mass value="0.4"/>
      <inertia ixx="0.0008" iyy="0.0008" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0"/><geometry><mesh filename="package://gripper_description/meshes/palm.stl"/></geometry></collision>
  </link>
  <link name="camera">
    <inertial><origin xyz="0 0 0"/><mass value="0.02"/>
      <inertia ixx="1e-6" iyy="-1e-6" izz="0" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0"/><geometry><mesh filename="package://gripper_description/meshes/camera.dae"/></geometry></collision>
  </link>
  <link name="left">
    <inertial><origin xyz="0 0.004 0.025"/><mass value="0.03"/>
      <inertia ixx="6e-05" iyy="6e-05" izz="3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0.004 0.025"/><geometry><box size="0.02 0.008 0.05"/></geometry></collision>
  </link>
  <link name="right">
    <inertial><origin xyz="0 -0.004 0.025"/><mass value="0.03"/>
      <inertia ixx="6e-05" iyy="6e-05" izz="3e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 -0.004 0.025"/><geometry><box size="0.02 0.008 0.05"/></geometry></collision>
  </link>
  <joint name="roll" type="continuous">
    <parent link="mount"/><child link="palm"/><origin xyz="0 0 0.1"/><axis xyz="1 0 0"/>
    <limit lower="0" upper="0" effort="4" velocity="3"/><dynamics damping="0.1" friction="0.02"/>
  </joint>
  <joint name="eye" type="fixed">
    <parent link="palm"/><child link="camera"/><origin xyz="0.03 0 0"/>
  </joint>
  <joint name="left" type="prismatic">
    <parent link="palm"/><child link="left"/><origin xyz="0 0 0.03"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.03" effort="30" velocity="0.2"/>
  </joint>
  <joint name="right" type="prismatic">
    <parent link="palm"/><child link="right"/><origin xyz="0 0 0.03"/><axis xyz="0 1 0"/>
    <limit lower="-0.03" upper="0" effort="30" velocity="0.2"/>
    <mimic joint="left" multiplier="-1"/>
  </joint>
  <transmission name="t"><joint name="roll"/></transmission>
</robot>
