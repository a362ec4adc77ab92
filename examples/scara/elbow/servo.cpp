// The elbow's firmware: a CAN servo, with a current loop in the 20 kHz PWM interrupt and position
// and speed loops in every twentieth. Positions on the bus are floats, in radians.
#include <string.h>

#include "board.h"

namespace {

constexpr uint16_t kCommandId = 0x101;
constexpr uint16_t kStatusId = 0x181;
constexpr uint8_t kDivider = 20;
constexpr float kFastPeriod = 1.0F / board::kPwmHz;
constexpr float kSlowPeriod = kDivider * kFastPeriod;
constexpr float kVolts = 24;
constexpr float kRadiansACount = 6.2831853F / (4096.0F * 30);
constexpr uint8_t kTimeoutMs = 20;

float Clamp(float value, float limit) {
  if (value > limit) return limit;
  return value < -limit ? -limit : value;
}

class Pi {
 public:
  Pi(float gain, float corner, float period, float limit) noexcept
      : gain_(gain), step_(gain * corner * period), limit_(limit) {}

  float Update(float error) {
    const float wanted = gain_ * error + integral_;
    const float output = Clamp(wanted, limit_);
    if (output == wanted) integral_ += step_ * error;
    return output;
  }

 private:
  float gain_, step_, limit_;
  float integral_ = 0;
};

// Tasks enter themselves in a list as they are constructed, before the first interrupt.
class Task {
 public:
  Task() noexcept : next_(first_) {
    first_ = this;
  }

  static void RunAll() {
    for (Task* task = first_; task; task = task->next_) task->Run();
  }

 protected:
  ~Task() = default;
  virtual void Run() = 0;

 private:
  static Task* first_;
  Task* next_;
};

Task* Task::first_ = nullptr;

// When commands stop, it holds the place where it is.
class Motion final : public Task {
 public:
  void Command(float position) {
    target_ = position;
    silent_ms_ = 0;
  }

  float position() const {
    return static_cast<float>(count_) * kRadiansACount;
  }

  float current() const {
    return current_;
  }

 private:
  void Run() override {
    const auto moved = static_cast<int16_t>(board::Encoder() - static_cast<uint16_t>(count_));
    count_ += moved;
    if (silent_ms_ == kTimeoutMs) target_ = position();
    if (silent_ms_ <= kTimeoutMs) silent_ms_++;
    const float speed = static_cast<float>(moved) * (kRadiansACount / kSlowPeriod);
    current_ = speed_loop_.Update(Clamp(35 * (target_ - position()), 5) - speed);
  }

  Pi speed_loop_{2.5F, 30, kSlowPeriod, 3};
  int32_t count_ = 0;
  float target_ = 0, current_ = 0;
  uint8_t silent_ms_ = 0;
};

Motion motion;

class Status final : public Task {
  void Run() override {
    if (++calls_ < 10) return;
    calls_ = 0;
    const float position = motion.position();
    board::CanSend(kStatusId, &position, sizeof position);
  }

  uint8_t calls_ = 0;
};

Status status;
Pi current_loop(5, 1200, kFastPeriod, kVolts);
uint8_t phase;

}  // namespace

void PwmInterrupt() {
  if (++phase == kDivider) {
    phase = 0;
    Task::RunAll();
  }
  const float amps = (static_cast<float>(board::CurrentAdc()) - 2048) * (10.0F / 2048);
  const float volts = current_loop.Update(motion.current() - amps);
  board::SetPwm(static_cast<int16_t>(volts * (board::kPwmPeriod / kVolts)));
}

void CanInterrupt(uint16_t id, const uint8_t* data, uint8_t length) {
  float position = 0;
  if (id != kCommandId || length != sizeof position) return;
  memcpy(&position, data, sizeof position);
  motion.Command(position);
}
