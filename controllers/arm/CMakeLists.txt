add_supervisor(arm arm.c dynamics.c motion.c quintic.c servos.c ur5e.c)
