add_executable(jcbsim main.c options.c reports.c compare.c info.c replay.c run.c test.c)
jcbsim_host_flags(jcbsim)
target_link_libraries(jcbsim PRIVATE jcbsim_runner ${CMAKE_DL_LIBS})
target_sources(jcbsim PRIVATE bode.c tune.c)
target_sources(jcbsim PRIVATE debug.c view.c)

configure_file(compare-revisions.sh "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/jcbsim-compare-revisions"
  COPYONLY)
install(PROGRAMS compare-revisions.sh TYPE BIN RENAME jcbsim-compare-revisions)

include("${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
target_sources(jcbsim PRIVATE avr.c new.c)
jcbsim_embed_folder(jcbsim starter_files "${PROJECT_SOURCE_DIR}/examples/starter"
  CMakeLists.txt README.md firmware/board.h firmware/control.c sil/glue.c robot.xml
  scenarios/step.yaml scenarios/wrap.yaml ci.sh .github/workflows/firmware.yml .gitignore)
target_sources(jcbsim PRIVATE analysis.c characterize.c identify.c)
target_sources(jcbsim PRIVATE fit.c)
