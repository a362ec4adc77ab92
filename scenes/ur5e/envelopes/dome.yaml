description: The UR5e wipes a dome whose shape, friction and stiffness it does not know.
extends: [wipe.yaml.inc]
model: ../dome.xml
variables:
  surface: dome
  length: 0.24
  start: -0.49,-0.12,0.046
