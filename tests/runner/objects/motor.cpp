#include "tests/runner/objects/motor.h"

void lib::Motor::tick() {
  angle += 1;
}
