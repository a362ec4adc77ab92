// Seeded random frames, sound and broken, against a JCB of one variant with random sensors.
#include "jcb/parameters.h"
#include "tests/firmware/board.h"

enum { ROUNDS = 150, FRAMES = 400, SERVO = JCB_VARIANT == JCB_SERVO, WORD = SERVO ? 4 : 2 };
enum {
  TORQUE_CONSTANT = 13,
  POSITION_MIN = 20,
  POSITION_MAX,
  DUTY_LIMIT,
  TORQUE_LIMIT,
  TIMEOUT = 25
};

// Every order of magnitude is equally likely, so that outputs are not all saturated.
static int32_t spread(uint32_t* seed, uint32_t bits) {
  const uint32_t shift = 32 - bits + random_bits(seed) % bits;
  return (int32_t)random_bits(seed) >> shift;
}

static void fill_frame(uint8_t* bytes, uint32_t* seed, uint32_t mode, bool positive) {
  for (int i = 0; i < JCB_FRAME; i++) bytes[i] = (uint8_t)random_bits(seed);
  bytes[0] = (uint8_t)mode;
  for (int word = 0; word < (SERVO ? 3 : JCB_AXES); word++) {
    const int32_t value = spread(seed, 8 * WORD);
    const uint32_t bits = (uint32_t)(positive && value < 0 ? ~value : value);
    for (int i = 0; i < WORD; i++) bytes[1 + word * (SERVO ? 4 : 3) + i] = (uint8_t)(bits >> 8 * i);
  }
}

// Mostly commands, since a board that is being configured does not drive.
static uint32_t random_mode(uint32_t* seed) {
  const uint32_t dice = random_bits(seed) % 100;
  if (dice < 4) return JCB_MODE_IDLE;
  if (dice < 12) return random_bits(seed) % 64;
  if (dice < 13) return random_bits(seed) % 256;
  return JCB_MODE_POSITION + random_bits(seed) % (SERVO ? 6 : 3);
}

// A frame that would make sense but for its sum or its length.
static void send_broken(uint32_t* seed) {
  uint8_t bytes[JCB_FRAME + 1] = {0};
  fill_frame(bytes, seed, random_mode(seed), false);
  uint8_t sum = 0;
  for (int i = 0; i < JCB_FRAME - 1; i++) sum = (uint8_t)(sum + bytes[i]);
  const uint32_t length = random_bits(seed) % 4 ? JCB_FRAME : random_bits(seed) % (JCB_FRAME + 2);
  bytes[JCB_FRAME - 1] = (uint8_t)(sum + (length == JCB_FRAME ? 1 + random_bits(seed) % 255 : 0));
  jcb_receive(bytes, (uint16_t)length);
}

static void stir_sensors(uint32_t* seed) {
  for (int axis = 0; axis < 2; axis++) {
    pins.encoder[axis] = (uint16_t)(pins.encoder[axis] + spread(seed, 12));
    pins.potentiometer[axis] = (uint16_t)(2048 + spread(seed, 12));
    pins.load_cell[axis] = (uint16_t)(2048 + spread(seed, 12));
  }
  pins.joint_encoder = spread(seed, 32);
  for (int i = 0; i < 3; i++) pins.phase_code[i] = (uint16_t)(2048 + spread(seed, 8));
}

// What the board has agreed to, by its echoes.
typedef struct {
  double word[64][2];
  int silent_ticks;
} Agreed;

static void send_sound(Agreed* agreed, uint32_t* seed, uint32_t mode, bool positive) {
  uint8_t bytes[JCB_FRAME];
  fill_frame(bytes, seed, mode, positive);
  send_bytes(bytes);
  if (mode > JCB_MODE_STATUS) agreed->silent_ticks = 0;
  if (mode >= JCB_MODE_STATUS || read_reply()[0] != mode) return;
  for (size_t axis = 0; axis < JCB_AXES; axis++) {
    const int32_t word = word_at(bytes + 1 + 3 * axis, WORD);
    agreed->word[mode][axis] = SERVO ? word : word & 0xFFFF;
  }
}

static void check_limits(const Agreed* agreed) {
  if (agreed->silent_ticks > agreed->word[TIMEOUT][0] * JCB_RATE_HZ / 1000) {
    assert_true(output_is_off());
  }
  for (int i = 0; i < 3; i++) assert_between(pins.duty[i], 0, 4000);
  if (SERVO && pins.current_ua) {
    assert_near(pins.current_ua, 0,
                1e6 * agreed->word[TORQUE_LIMIT][0] / agreed->word[TORQUE_CONSTANT][0]);
  }
  for (int axis = 0; !SERVO && axis < JCB_AXES; axis++) {
    assert_between(pins.pwm[axis], 0, 4000 * agreed->word[DUTY_LIMIT][axis] / 32768 + 0.5);
  }
}

typedef struct {
  uint64_t hash;  // of every output and reply
  int driven;     // ticks
} Trace;

static void note(Trace* trace) {
  const uint8_t* reply = read_reply();
  const int32_t values[] = {pins.pwm[0],  pins.pwm[1],  pins.in_a[0],      pins.in_a[1],
                            pins.in_b[0], pins.in_b[1], pins.amplifier_on, pins.current_ua,
                            pins.mode,    pins.fault,   pins.duty[0],      pins.duty[1],
                            pins.duty[2]};
  for (size_t i = 0; i < sizeof values / sizeof *values + JCB_FRAME; i++) {
    const uint32_t value = i < JCB_FRAME ? reply[i] : (uint32_t)values[i - JCB_FRAME];
    trace->hash = (trace->hash ^ value) * UINT64_C(0x100000001B3);
  }
  const bool servo_drives = pins.current_ua || (pins.amplifier_on && pins.duty[0] != pins.duty[1]);
  trace->driven += servo_drives || (!SERVO && pins.pwm[0]);
}

// The broken frames have a generator of their own, so the rest is the same without them.
static Trace play(uint32_t seed, bool with_broken) {
  uint32_t other = ~seed;
  Trace trace = {0};
  Agreed agreed = {.word = {[DUTY_LIMIT] = {32768, 32768}, [TIMEOUT] = {100}}};
  power_up();
  for (uint32_t mode = 1; mode < JCB_MODE_STATUS; mode++) {
    const bool trips = (mode == 42 || mode == 43) && seed % 4;  // the monitor would end most rounds
    for (int i = 0; i < 3 && !trips && mode != POSITION_MIN; i++) {
      send_sound(&agreed, &seed, mode, true);
    }
  }
  for (int frame = 0; frame < FRAMES; frame++) {
    send_sound(&agreed, &seed, random_mode(&seed), false);
    for (uint32_t ticks = random_bits(&seed) % 5; ticks; ticks--) {
      if (with_broken) send_broken(&other);
      stir_sensors(&seed);
      run_ticks(1);
      agreed.silent_ticks++;
      check_limits(&agreed);
      note(&trace);
    }
  }
  return trace;
}

TEST(broken_frames_change_nothing_and_no_frame_breaks_a_limit) {
  int driven = 0;
  for (uint32_t round = 1; round <= ROUNDS; round++) {
    const Trace sound = play(round * 2654435761U, false);
    assert_int_equal(play(round * 2654435761U, true).hash, sound.hash);
    driven += sound.driven;
  }
  print_message("it drove in %d ticks\n", driven);
  assert_true(driven > 5000);
}

// Only a spring, so that the sign of the output is that of the position error.
static void configure_spring(void) {
  static const int32_t words[][3] = {
      {JCB_ROTARY, 1, 8960},         {JCB_I2C, 3, 20480},      {JCB_LOAD_CELL, 5, 320},
      {JCB_DUAL, 6, 52800},          {JCB_DUAL, 7, 2949},      {JCB_DUAL, 8, 1966},
      {JCB_DUAL, 9, 10486},          {JCB_SERVO, 10, 4096},    {JCB_SERVO, 12, 8},
      {JCB_SERVO, 13, 65536},        {JCB_SERVO, 23, 6553600}, {JCB_SERVO, 24, 655360},
      {JCB_SINGLE, 30, 410},         {JCB_I2C, 34, 16000},     {JCB_DUAL, 38, 1600},
      {JCB_SERVO, 50, 655360},       {JCB_SERVO, 51, 65536},   {JCB_ALL, POSITION_MIN, -1638},
      {JCB_ALL, POSITION_MAX, 1638}, {JCB_FOC, 15, 1},         {JCB_FOC, 17, 40 << 16},
      {JCB_FOC, 44, 1 << 16},        {JCB_FOC, 45, 1000000}};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    if (words[i][0] & JCB_BUILD) set_parameter(words[i][1], words[i][2]);
  }
}

// Positive for a positive torque. Screws lengthen as the pitch falls. A brushless motor's encoder
// stays at 0, where the voltage between its second and third phases turns it.
static double output_now(void) {
  if (JCB_BRUSHLESS) return pins.duty[1] - pins.duty[2];
  if (SERVO) return pins.current_ua;
  return JCB_AXES == 2 ? -duty_of(0) - duty_of(1) : duty_of(0);
}

// The limits are ±0.2 rad, and the joint is held 0.6 rad out.
TEST(no_command_drives_a_joint_further_past_its_limit) {
  for (int side = -1; side <= 1; side += 2) {
    uint32_t seed = 7;
    power_up();
    pins.potentiometer[0] = (uint16_t)(2048 + side * 500);
    pins.joint_encoder = side * 400;
    configure_spring();
    int pulls_back = 0;
    for (int frame = 0; frame < 20000; frame++) {
      uint8_t bytes[JCB_FRAME];
      fill_frame(bytes, &seed, JCB_MODE_POSITION + random_bits(&seed) % (SERVO ? 4 : 3), false);
      if (SERVO)
        memset(bytes + JCB_FRAME - 6, 0, 4);  // a feedforward is the sender's to answer for
      send_bytes(bytes);
      pins.load_cell[0] = (uint16_t)(2048 + spread(&seed, 12));
      run_ticks(1);
      const double output = output_now();
      assert_true(side * output <= 0);
      pulls_back += output != 0;
    }
    assert_true(pulls_back > 15000);
  }
}

RUN_TESTS(CASE(broken_frames_change_nothing_and_no_frame_breaks_a_limit),
          CASE(no_command_drives_a_joint_further_past_its_limit))
