foreach(name gear motor sensors board bus refusals state hosting)
  add_sim_test(${name})
endforeach()
add_scenario_test(bench_scenarios scenes/bench)
