target_sources(jcbsim_runner PRIVATE
  arm.c characterize.c characterize_request.c characterize_sheet.c equations.c identify.c
  identify_sheet.c linear.c motion.c regressor.c sheet.c sizing.c)
target_link_libraries(jcbsim_runner PRIVATE deps::lapacke)
