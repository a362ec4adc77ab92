#include "controllers/biped/steering.h"

static const double USUAL_SPEED = 0.16;

// The limit is rounded down to what a refusal prints.
static double read_rate(Line* line, const char* key, const char* unit, double fallback,
                        double most) {
  most = floor(most * 1000) / 1000;
  return line_number(line, key, unit, fallback, -most, most);
}

void steering_walk(Posture* posture, Line* line) {
  const double step_time = posture->gait.step_time;
  Order order = posture->walker.steps.order;
  if (order.steps == 0) {
    const double speed = line_text(line, "side") ? 0 : USUAL_SPEED;
    order = (Order){.speed = speed, .steps = ENDLESS, .heading = order.heading};
  }
  order.speed = read_rate(line, "speed", "m/s", order.speed, LONGEST_STEP / step_time);
  order.side = read_rate(line, "side", "m/s", order.side, WIDEST_SIDE_STEP / 2 / step_time);
  order.turn = read_rate(line, "turn", "rad/s", order.turn, SHARPEST_TURN / 2 / step_time);
  order.steps = line_count(line, "steps", order.steps, 1, 1000000);
  if (line_ok(line)) posture_walk(posture, order);
}

void steering_turn(Posture* posture, Line* line) {
  const double angle = line_number(line, "angle", "rad", NAN, -2 * PI, 2 * PI);
  if (line_ok(line) && isnan(angle)) {
    line_refuse(line, "give the angle to the left, as in turn angle=90deg");
  }
  Order order = posture->walker.steps.order;
  order.heading += angle;
  order.turn = 0;
  if (line_ok(line)) posture_walk(posture, order);
}
