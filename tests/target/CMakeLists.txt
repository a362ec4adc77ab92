foreach(variant ${JCB_VARIANTS})
  add_unit_test(${variant}_random_frames test_random_frames.c ../firmware/board.c)
  target_link_libraries(test_${variant}_random_frames PRIVATE desk_${variant})
endforeach()

add_sim_test(avr)
target_compile_definitions(test_avr PRIVATE CMAKE="${CMAKE_COMMAND}")

# Never built for the host. This tells clang-tidy how to read them.
file(GLOB sources "${PROJECT_SOURCE_DIR}/firmware_sil/hal/target/*.c")
add_library(target_sources_to_lint OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(target_sources_to_lint PRIVATE jcbsim::hal)
