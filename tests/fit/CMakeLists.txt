add_sim_test(log)
