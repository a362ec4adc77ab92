description: The envelope of impedance.yaml, under admittance with its default gains.
extends: impedance.yaml
variables: {law: admittance}
