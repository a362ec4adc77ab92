add_test_image(named named COUNTS=0)
add_test_image(named_counting named COUNTS=1)

add_sim_test(explaining)
