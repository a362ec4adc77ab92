# All but the image's own state and console, for tests and tools too.
set(ARM_LIBRARY
  adaptive.c algebra.c breakaway.c chatter.c contour.c control.c dynamics.c governor.c hybrid.c
  inverse.c lqr.c motion.c move.c mpc.c path.c posture.c profile.c program.c protection.c quintic.c
  scale.c senses.c spring.c timing.c tracker.c ur5e.c wrist.c)

add_supervisor(arm arm.c commission.c console.c console_laws.c console_steps.c controller.c servos.c
  ${ARM_LIBRARY})

add_library(arm_library STATIC EXCLUDE_FROM_ALL ${ARM_LIBRARY})
jcbsim_host_flags(arm_library)
target_link_libraries(arm_library PUBLIC jcbsim::hal m)
