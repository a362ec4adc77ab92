add_test_image(talker talker)

add_sim_test(bad_input)
add_sim_test(claims)
add_sim_test(effects)
add_sim_test(outputs)
add_sim_test(real_files)
provokes_load_errors(bad_input effects)
