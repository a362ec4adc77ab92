if(NOT JCBSIM_VIEWER)
  return()
endif()

add_test_image(pusher_a pusher AMPS=2)
add_test_image(pusher_b pusher AMPS=20)

add_library(viewer_rig STATIC rig.c desk.c)
jcbsim_host_flags(viewer_rig)
target_link_libraries(viewer_rig PUBLIC test_support deps::cairo)

foreach(name session panels offscreen window)
  add_unit_test(viewer_${name} test_${name}.c)
  target_link_libraries(test_viewer_${name} PRIVATE viewer_rig)
  add_dependencies(test_viewer_${name} test_images)
endforeach()
target_link_libraries(test_viewer_session PRIVATE jcbsim_viewing)
target_link_libraries(test_viewer_panels PRIVATE jcbsim_viewing)

# Mesa and fontconfig keep memory to the end.
set_tests_properties(viewer_offscreen viewer_window PROPERTIES
  ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
set_tests_properties(viewer_panels PROPERTIES
  ENVIRONMENT "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp")
