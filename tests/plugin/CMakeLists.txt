foreach(name gear gear_effects motor sensors board bus refusals state hosting crashes main_loop peripherals
    faults shortcuts)
  add_sim_test(${name})
endforeach()
add_sim_test(ram)
add_scenario_test(bench_scenarios scenes/bench)
add_sim_test(can)
add_sim_test(nodes)
add_sim_test(storage)
add_sim_test(uart)
provokes_load_errors(refusals uart)

set(JCBSIM_FIRMWARE_DIR "${TEST_IMAGE_DIR}")
foreach(image looping_preempted looping_preempted_lto)
  jcbsim_add_firmware(${image} PREEMPT ../images/looping.c)
  jcbsim_image_flags(${image})
  add_dependencies(test_main_loop ${image})
endforeach()
set_target_properties(looping_preempted_lto PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${JCBSIM_HAS_LTO})

jcbsim_add_firmware(pointers ../images/pointers.c)
jcbsim_add_firmware(talkative ../images/talkative.c)
add_dependencies(test_ram pointers talkative)

add_sim_test(signal_chains)
add_sim_test(pitfalls)

# gcc's sanitizer runtimes and gcov.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  jcbsim_add_firmware(careless ../images/careless.c)
  set(JCBSIM_FIRMWARE_SANITIZE address,undefined)
  jcbsim_add_firmware(careless_sanitized ../images/careless.c)
  set(JCBSIM_FIRMWARE_SANITIZE "")
  set(JCBSIM_FIRMWARE_COVERAGE ON)
  jcbsim_add_firmware(careless_counted ../images/careless.c)
  add_sim_test(debugging)
  target_compile_definitions(test_debugging PRIVATE
    C_COMPILER="${CMAKE_C_COMPILER}" HOST_HAS_ASAN=$<BOOL:${JCBSIM_SANITIZE}>
    COUNTED_DIR="${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/careless_counted.dir/__/images")
endif()

# It replaces malloc, as ASan does.
if(NOT JCBSIM_SANITIZE)
  add_sim_test(quiet)
  target_compile_options(test_quiet PRIVATE -fno-builtin)
endif()
