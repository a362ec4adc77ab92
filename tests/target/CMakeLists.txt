foreach(variant position torque dual servo)
  add_unit_test(${variant}_random_frames test_random_frames.c ../firmware/board.c)
  target_link_libraries(test_${variant}_random_frames PRIVATE desk_${variant})
endforeach()
