# The folders are layers, the lowest first: tests/python/test_layers.py keeps includes running down.
add_library(jcbsim_runner STATIC)

function(add_layer folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  target_sources(jcbsim_runner PRIVATE ${ARGN})
endfunction()

add_layer(base builds.c container.c debug_info.c decimal.c discover.c file.c json.c linear.c
  machine.c spectrum.c statistics.c text.c)
add_layer(report figure.c html.c junit.c markdown.c report.c sheet.c terminal.c)
add_layer(input document.c extend.c scenario.c source.c units.c yaml_file.c)
add_layer(signals devices.c dwarf.c expression.c filter.c lines.c physics.c quantity.c signals.c)
add_layer(model faults.c guard.c model.c overrides.c property.c scatter.c)
add_layer(log cell.c csv.c log.c log_result.c samples.c table.c timeline.c)
add_layer(run check.c check_setup.c events.c metric.c run.c run_setup.c sizing.c snapshot.c
  snapshot_file.c trace.c transcript.c)
add_layer(run/response curve.c measure.c probe.c response.c tone.c)
add_layer(result inventory.c plots.c response_output.c result.c traffic.c vcd.c)
add_layer(replay player.c recorder.c recording.c registers.c replay.c variables.c words.c)
add_layer(batch batch.c reproduce.c run_report.c summary.c worker.c)
add_layer(analysis arm.c characterize.c characterize_request.c characterize_sheet.c equations.c
  identify.c identify_sheet.c motion.c regressor.c)
add_layer(compare compare.c compare_report.c compare_result.c contest.c judge.c)
add_layer(fit assess.c checkpoint.c evaluate.c fit.c fit_sheet.c mjcf.c parameters.c problem.c
  search.c)
add_layer(sweep journal.c plan.c sweep.c sweep_sheet.c)
add_layer(target avr.c)
add_layer(tuning gains.c tune.c tune_output.c tune_setup.c)

# Makes the C string report_SUFFIX from the file report/report.SUFFIX.
function(embed suffix)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.${suffix})
  file(READ report/report.${suffix} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/report_${suffix}.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "const unsigned char report_${suffix}[] = {${bytes}0};\n")
  target_sources(jcbsim_runner PRIVATE "${source}")
endfunction()

embed(css)
embed(js)

jcbsim_host_flags(jcbsim_runner)
target_compile_definitions(jcbsim_runner PUBLIC JCBSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(jcbsim_runner
  PUBLIC jcbsim_plugin jcbsim_base jcbsim::hal deps::jansson m
  PRIVATE deps::dw deps::elf deps::lapacke deps::xxhash deps::yaml Threads::Threads)

# glibc has iconv, but a conda environment hides its header behind that of GNU libiconv.
find_library(iconv_LIBRARY iconv)
if(iconv_LIBRARY)
  target_link_libraries(jcbsim_runner PRIVATE "${iconv_LIBRARY}")
endif()
