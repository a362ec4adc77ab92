add_executable(jcbsim main.c options.c info.c run.c test.c)
jcbsim_host_flags(jcbsim)
target_link_libraries(jcbsim PRIVATE jcbsim_runner)
