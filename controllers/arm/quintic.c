#include "controllers/arm/quintic.h"

Sample quintic_at(Sample start, double goal, double duration, double time) {
  if (time >= duration) return (Sample){goal, 0, 0};

  // Coefficients of x = time / duration.
  const double x = time / duration;
  const double distance = goal - start.position;
  const double c1 = start.speed * duration;
  const double c2 = start.acceleration * duration * duration / 2;
  const double c3 = 10 * distance - 6 * c1 - 3 * c2;
  const double c4 = -15 * distance + 8 * c1 + 3 * c2;
  const double c5 = 6 * distance - 3 * c1 - c2;
  return (Sample){start.position + x * (c1 + x * (c2 + x * (c3 + x * (c4 + x * c5)))),
                  (c1 + x * (2 * c2 + x * (3 * c3 + x * (4 * c4 + x * 5 * c5)))) / duration,
                  (2 * c2 + x * (6 * c3 + x * (12 * c4 + x * 20 * c5))) / (duration * duration)};
}
