add_sim_test(bad_input)
add_sim_test(outputs)
add_sim_test(real_files)
provokes_load_errors(bad_input)
