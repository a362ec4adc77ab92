target_sources(jcbsim_runner PRIVATE avr.c)
