add_sim_test(characterize)
add_sim_test(identify)
add_sim_test(sizing)
