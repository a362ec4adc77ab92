add_sim_test(surface)
add_sim_test(friction)
add_sim_test(friction_shapes)
add_sim_test(friction_limits)
add_sim_test(safety)
provokes_load_errors(surface safety)

add_sim_test(hybrid)
add_sim_test(stability)
target_link_libraries(test_stability PRIVATE deps::lapacke)

add_sim_test(laws)
add_sim_test(moves)
add_unit_test(profiles test_profiles.c)
target_link_libraries(test_profiles PRIVATE arm_library)
add_unit_test(tracking test_tracking.c)
target_link_libraries(test_tracking PRIVATE bench_library)

set(arm "${PROJECT_SOURCE_DIR}/controllers/arm")
set(jcb "${PROJECT_SOURCE_DIR}/firmware_sil/jcb")
add_sim_test(chains ${arm}/commission.c ${arm}/controller.c ${arm}/servos.c ${arm}/../common/line.c
  ${arm}/../common/link.c ${arm}/../common/nameplate.c ${jcb}/protocol.c ${jcb}/parameters.c)
target_link_libraries(test_chains PRIVATE arm_library jcbsim_verbs)
