set(controllers "${PROJECT_SOURCE_DIR}/controllers")
set(jcb "${PROJECT_SOURCE_DIR}/firmware_sil/jcb")

add_sim_test(legs ${controllers}/biped/leg.c ${controllers}/biped/robot.c
  ${controllers}/common/link.c ${jcb}/ankle.c ${jcb}/fixed.c ${jcb}/parameters.c ${jcb}/protocol.c)
add_sim_test(walking)
add_scenario_test(biped_scenarios scenes/biped)
