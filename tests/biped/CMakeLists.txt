add_scenario_test(biped_scenarios scenes/biped)
