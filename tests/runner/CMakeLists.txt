add_sim_test(signals)
add_sim_test(checks)
add_sim_test(filters)
add_sim_test(decimal)
