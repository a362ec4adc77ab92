description: The wipe on six brushless motors under field-oriented control, with the same checks.
extends: [wipe.yaml, ../../models/ur5e/foc.yaml.inc]
