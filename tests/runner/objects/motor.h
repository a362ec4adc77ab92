// Its virtual function is in motor.cpp, so no other file describes the class.
#ifndef JCBSIM_TESTS_RUNNER_OBJECTS_MOTOR_H_
#define JCBSIM_TESTS_RUNNER_OBJECTS_MOTOR_H_

namespace lib {
struct Motor {
  virtual void tick();
  float angle = 1;
};
}  // namespace lib

#endif  // JCBSIM_TESTS_RUNNER_OBJECTS_MOTOR_H_
