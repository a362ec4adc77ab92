description: The benchmark on six brushless motors under field-oriented control, with the same checks.
extends: [benchmark.yaml, ../../models/ur5e/foc.yaml.inc]
