description: The UR5e wipes a plate whose tilt, friction and stiffness it does not know.
extends: [wipe.yaml.inc]
model: ../tilted.xml
variables:
  tilt: -5
  surface: plate
  length: 0.6
  start: -0.49,-0.3,0.083
vary:
  tilt: uniform(-5,5)
set:
  slab.roll: $tilt deg
