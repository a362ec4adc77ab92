target_sources(jcbsim_runner PRIVATE
  curve.c probe.c response.c response_output.c sweep.c tone.c)
