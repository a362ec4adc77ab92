target_sources(jcbsim_runner PRIVATE gains.c tune.c tune_output.c tune_setup.c)
