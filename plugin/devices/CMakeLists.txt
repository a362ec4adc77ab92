target_sources(jcbsim_plugin PRIVATE
  analog.c board.c board_config.c board_io.c bristles.c bus.c can.c gpio.c
  magnetic_encoder.c spi.c chip.c console.c contact_points.c drive.c drive_config.c encoder.c
  fieldbus.c force_torque.c i2c.c imu.c inverter.c safety.c six_axis.c supply.c surface.c transducer.c)
