add_sim_test(lockstep ../network/rig.c)
add_sim_test(ports ../network/rig.c)

if(JCBSIM_VIEWER)
  add_sim_test(host_rewind ../network/rig.c)
  target_link_libraries(test_host_rewind PRIVATE jcbsim_viewing)
endif()
