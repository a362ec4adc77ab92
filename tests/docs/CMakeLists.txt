add_sim_test(reference)
