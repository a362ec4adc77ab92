function(add_supervisor name)
  jcbsim_add_firmware(${name} ${ARGN} common/line.c common/link.c common/tuning.c
    ../firmware_sil/jcb/protocol.c ../firmware_sil/jcb/parameters.c)
  jcbsim_image_flags(${name})
  target_link_libraries(${name} PRIVATE m)
endfunction()

add_supervisor(rcu biped/rcu.c biped/attitude.c biped/leg_bus.c biped/posture.c biped/robot.c)
add_supervisor(arm arm/arm.c arm/dynamics.c arm/motion.c arm/quintic.c arm/servos.c arm/ur5e.c)
add_supervisor(bench bench/bench.c)
