target_sources(jcbsim_runner PRIVATE
  assess.c checkpoint.c evaluate.c fit.c fit_sheet.c mjcf.c parameters.c problem.c search.c)
