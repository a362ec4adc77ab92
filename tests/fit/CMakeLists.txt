add_sim_test(log)
add_sim_test(fit)
add_sim_test(property)
provokes_load_errors(fit property)
add_scenario_test(fit_scenarios scenes/fit)

# .ci/slow/fitting runs this one.
add_executable(test_fit_rigs test_fit_rigs.c)
jcbsim_host_flags(test_fit_rigs)
target_link_libraries(test_fit_rigs PRIVATE test_support)
