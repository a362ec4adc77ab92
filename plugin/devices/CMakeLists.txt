target_sources(jcbsim_plugin PRIVATE
  analog.c board.c board_config.c bus.c chip.c console.c drive.c drive_config.c encoder.c
  fieldbus.c force_torque.c i2c.c imu.c safety.c six_axis.c supply.c surface.c transducer.c)
