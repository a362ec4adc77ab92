add_sim_test(bad_input)
add_sim_test(outputs)
provokes_load_errors(bad_input)
