description: The UR5e wipes a plate whose tilt, friction and stiffness it does not know.
extends: [wipe.yaml.inc]
model: ../tilted.xml
variables:
  tilt: -5
  axis: 0  # of the tilt, in degrees from x
  surface: plate
  start: -0.49,-0.12,0.083
vary:
  tilt: uniform(-5,5)
  axis: uniform(0,180)
set:
  slab.roll: $tilt deg * cos($axis deg)
  slab.pitch: $tilt deg * sin($axis deg)
