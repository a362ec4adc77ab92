// Variables whose names or places are not plain. Each holds a number of its own.
#include <array>

#include "hal/hal.h"
#include "tests/runner/objects/motor.h"

extern "C" int left_tick(int step);
extern "C" int right_tick(int step);

#define KEPT __attribute__((used))

namespace hip {
KEPT int limit = 1;
KEPT int only = 3;
}  // namespace hip
namespace knee {
KEPT int limit = 2;
}
KEPT int limit = 4;
namespace {
KEPT int hidden = 7;
}

struct Pump {
  static int count;
  static int step(int by) {
    static int calls = 10;
    return calls += by;
  }
};
struct Brake {
  static int count;
  static int step(int by) {
    static int calls = 11;
    return calls += by;
  }
};
KEPT int Pump::count = 8;
KEPT int Brake::count = 9;

template <int N>
struct Filter {
  static int taps;
};
template <int N>
int Filter<N>::taps = N;

struct Root {
  int shared = 14;
};
struct Left : virtual Root {
  int side = 15;
  int hides = 17;
};
struct Right : virtual Root {
  int side = 16;
};
struct Diamond : Left, Right {
  int hides = 18;
  union {
    int word = 19;
    unsigned char low;
  };
};
KEPT Diamond diamonds[2];
KEPT Left left;

struct Fast : lib::Motor {
  lib::Motor spare[2];
};
KEPT lib::Motor motor;
KEPT Fast fast;

// By its file and its name alone, a static of pid.c would be this member.
KEPT struct {
  int gain = 20;
} pid;

KEPT struct __attribute__((packed)) {
  unsigned flag : 3;
  long long wide : 63;
} bits = {5, -21};
KEPT long double extended = 22.5;
KEPT std::array<short, 3> triple = {{0, 0, 23}};
KEPT unsigned char cube[20][100][100];
KEPT int* pointer = &limit;

// clang splits the first, and keeps one bit of the second.
static struct {
  int sum, last;
} split = {24, 25};
static int mode = 26;

static int twice(int by) {
  int sum = 0;
  {
    static int seen = 28;
    sum += seen += by;
  }
  static int seen = 29;
  return sum + (seen += by);
}

struct Io {
  HalCore core;
  HalTimer tick;
};
static Io io;

static void on_event(uint32_t kind, uint32_t channel, uint64_t) {
  const int zero = static_cast<int>(channel);
  if (kind != HAL_EVENT_TIMER) return;
  io.core.mode = static_cast<uint32_t>(left_tick(zero) + right_tick(zero) + Pump::step(zero) +
                                       Brake::step(zero) + (Filter<12>::taps += zero) +
                                       (Filter<13>::taps += zero) + (split.sum += zero) +
                                       (split.last -= zero) + mode + twice(zero));
  mode = 27;
  cube[19][99][98] = 30;
  motor.tick();
}

static const HalPeripheral peripherals[] = {HAL_TIMER_HZ(Io, tick, 1000, 0)};
HAL_IMAGE(io, peripherals, on_event);
