add_sim_test(surface)
add_sim_test(safety)
