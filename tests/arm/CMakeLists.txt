add_sim_test(surface)
add_sim_test(safety)
provokes_load_errors(surface safety)

add_sim_test(stability)
target_link_libraries(test_stability PRIVATE deps::lapacke)
