add_library(jcbsim_runner STATIC
  base/debug_info.c batch.c builds.c check.c discover.c events.c faults.c metric.c model.c reproduce.c run.c run_setup.c
  property.c scatter.c snapshot.c snapshot_file.c spectrum.c transcript.c worker.c
  input/document.c input/extend.c input/scenario.c input/units.c input/yaml_file.c
  output/container.c output/decimal.c output/file.c output/inventory.c output/machine.c output/result.c
  output/summary.c output/text.c output/trace.c output/traffic.c output/vcd.c
  replay/player.c replay/recorder.c replay/recording.c replay/registers.c replay/replay.c replay/variables.c
  replay/words.c)
add_subdirectory(analysis)
add_subdirectory(fit)
add_subdirectory(log)
add_subdirectory(compare)
add_subdirectory(report)
add_subdirectory(response)
add_subdirectory(signals)
add_subdirectory(sweep)
add_subdirectory(target)
add_subdirectory(tuning)
jcbsim_host_flags(jcbsim_runner)
target_compile_definitions(jcbsim_runner PUBLIC JCBSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(jcbsim_runner
  PUBLIC jcbsim_plugin jcbsim_base jcbsim::hal deps::jansson m
  PRIVATE deps::yaml deps::dw deps::elf deps::xxhash Threads::Threads)
