add_sim_test(log)
add_sim_test(fit)
add_sim_test(property)
provokes_load_errors(fit property)
add_scenario_test(fit_scenarios scenes/fit)

# .ci/slow/fitting runs these.
foreach(name test_fit_rigs test_misfit)
  add_executable(${name} ${name}.c)
  jcbsim_host_flags(${name})
  target_link_libraries(${name} PRIVATE test_support)
endforeach()
