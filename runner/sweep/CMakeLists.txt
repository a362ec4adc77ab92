target_sources(jcbsim_runner PRIVATE journal.c plan.c sweep.c sweep_sheet.c)
