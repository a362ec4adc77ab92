set(arm "${PROJECT_SOURCE_DIR}/controllers/arm")
set(jcb "${PROJECT_SOURCE_DIR}/firmware_sil/jcb")

add_sim_test(dynamics ${arm}/dynamics.c ${arm}/quintic.c ${arm}/ur5e.c)
add_sim_test(supervisors ${arm}/../common/link.c ${jcb}/protocol.c ${jcb}/parameters.c)
add_sim_test(joints)
add_sim_test(warm_start)
provokes_load_errors(joints)
add_scenario_test(arm_scenarios scenes/ur5e)
