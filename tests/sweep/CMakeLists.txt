add_sim_test(sweep)
