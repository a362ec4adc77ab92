add_test_image(named named SHOWN=phase)
add_test_image(named_counting named SHOWN=ticks+3)
add_test_image(named_silent named SHOWN=0)

add_sim_test(explaining)
