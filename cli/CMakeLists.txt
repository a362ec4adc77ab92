add_executable(jcbsim main.c options.c reports.c compare.c info.c replay.c run.c test.c)
jcbsim_host_flags(jcbsim)
target_link_libraries(jcbsim PRIVATE jcbsim_runner ${CMAKE_DL_LIBS})
target_sources(jcbsim PRIVATE debug.c view.c)

configure_file(compare-revisions.sh "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/jcbsim-compare-revisions"
  COPYONLY)
install(PROGRAMS compare-revisions.sh TYPE BIN RENAME jcbsim-compare-revisions)
