// I2C, as the master or as a slave. A repeated start is sent as a stop and a start.
#ifndef JCBSIM_HAL_ARDUINO_WIRE_H_
#define JCBSIM_HAL_ARDUINO_WIRE_H_

#include "Arduino.h"

#define BUFFER_LENGTH 32
#define WIRE_HAS_TIMEOUT

class TwoWire : public Stream {
 public:
  void begin() {}
  void begin(int address);
  void end() {}
  void setClock(uint32_t hertz) {
    hertz_ = hertz;
  }
  void setWireTimeout(uint32_t microseconds = 25000, bool = false) {
    timeout_us_ = microseconds;
  }
  bool getWireTimeoutFlag() const {
    return timed_out_;
  }
  void clearWireTimeoutFlag() {
    timed_out_ = false;
  }

  void beginTransmission(int address);

  // 0, or 1 for too many bytes, 2 for no acknowledgement and 5 for a timeout.
  uint8_t endTransmission(bool stop = true);
  uint8_t requestFrom(int address, int count, int stop = 1);
  void onReceive(void (*function)(int));
  void onRequest(void (*function)());

  size_t write(uint8_t value) override;
  using Print::write;
  int available() override {
    return received_ - taken_;
  }
  int peek() override {
    return available() ? rx_[taken_] : -1;
  }
  int read() override {
    return available() ? rx_[taken_++] : -1;
  }

  // For the core: a master has written to this board, or is about to read from it.
  void serve(uint32_t event);

 private:
  uint8_t transfer(int address, int write_count, int read_count);

  uint8_t tx_[BUFFER_LENGTH] = {}, rx_[BUFFER_LENGTH] = {};
  int address_ = 0, written_ = 0, received_ = 0, taken_ = 0;
  uint32_t hertz_ = 100000, timeout_us_ = 0;
  bool timed_out_ = false;
  void (*on_receive_)(int) = nullptr;
  void (*on_request_)() = nullptr;
};

extern TwoWire Wire;

#endif  // JCBSIM_HAL_ARDUINO_WIRE_H_
