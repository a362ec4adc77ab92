# .ci/slow/mutate runs the command itself, on projects that it builds.
add_sim_test(mutants)
