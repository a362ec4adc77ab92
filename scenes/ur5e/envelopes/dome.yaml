description: The UR5e wipes a dome whose shape, friction and stiffness it does not know.
extends: [wipe.yaml.inc]
model: ../dome.xml
variables:
  surface: dome
  start: -0.49,-0.12,0.046
set:
  mound.yaw: $direction deg
