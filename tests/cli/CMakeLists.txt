add_sim_test(bad_input)
add_sim_test(outputs)
