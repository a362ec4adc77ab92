foreach(name gear motor sensors board bus refusals state hosting crashes)
  add_sim_test(${name})
endforeach()
add_scenario_test(bench_scenarios scenes/bench)
