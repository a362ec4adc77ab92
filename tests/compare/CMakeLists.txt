add_sim_test(snapshot)
