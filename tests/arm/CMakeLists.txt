add_sim_test(surface)
add_sim_test(friction)
add_sim_test(safety)
provokes_load_errors(surface safety)

add_sim_test(stability)
target_link_libraries(test_stability PRIVATE deps::lapacke)

add_sim_test(laws)
add_sim_test(moves)
add_unit_test(profiles test_profiles.c)
target_link_libraries(test_profiles PRIVATE arm_library)
add_unit_test(tracking test_tracking.c)
target_link_libraries(test_tracking PRIVATE bench_library)
