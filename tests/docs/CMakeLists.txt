add_sim_test(reference)
add_sim_test(arm_pages)
