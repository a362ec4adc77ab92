description: >-
  The same passage under hybrid control. The force and not the plan sets the tip's height, so the arm is
  drawn against the end of its reach and onto other branches.
extends: passage.yaml.inc
variables: {law: "hybrid select=0,0,1,0,0,0 approach=0", speed: 90}
vary:
  speed: uniform(45,90)

record: ["*/angle", fastest]
