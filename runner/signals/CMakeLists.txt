target_sources(jcbsim_runner PRIVATE devices.c dwarf.c expression.c lines.c filter.c physics.c signals.c)
