description: A brushless servo has a servo's parameters and its own.
extends: ranges_servo.yaml
model: ../../../models/bench/foc.xml
variables: {brushless: 1}
