add_supervisor(rcu rcu.c attitude.c leg_bus.c posture.c robot.c)
