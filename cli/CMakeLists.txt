add_executable(jcbsim main.c options.c reports.c info.c replay.c run.c test.c)
jcbsim_host_flags(jcbsim)
target_link_libraries(jcbsim PRIVATE jcbsim_runner ${CMAKE_DL_LIBS})
target_sources(jcbsim PRIVATE debug.c view.c)
