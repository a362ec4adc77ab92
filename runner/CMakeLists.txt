add_library(jcbsim_runner STATIC
  batch.c check.c discover.c events.c metric.c model.c run.c run_setup.c scatter.c snapshot.c
  spectrum.c transcript.c worker.c
  input/document.c input/scenario.c input/units.c
  output/file.c output/inventory.c output/junit.c output/result.c output/summary.c output/text.c
  output/trace.c)
add_subdirectory(signals)
jcbsim_host_flags(jcbsim_runner)
target_compile_definitions(jcbsim_runner PUBLIC JCBSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(jcbsim_runner
  PUBLIC jcbsim_plugin jcbsim_base deps::jansson m
  PRIVATE deps::yaml deps::dw deps::elf)
