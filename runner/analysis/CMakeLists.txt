target_sources(jcbsim_runner PRIVATE sizing.c)
