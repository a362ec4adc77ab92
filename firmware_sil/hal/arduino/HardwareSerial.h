// A serial port is on the UART that the board's `pins` give it. Without one, Serial is the console.
#ifndef JCBSIM_HAL_ARDUINO_HARDWARESERIAL_H_
#define JCBSIM_HAL_ARDUINO_HARDWARESERIAL_H_

#include "Stream.h"

// The digits are the data bits, the parity (none, even, odd) and the stop bits.
enum {
  SERIAL_7N1 = 0x701,
  SERIAL_7N2 = 0x702,
  SERIAL_7E1 = 0x711,
  SERIAL_7E2 = 0x712,
  SERIAL_7O1 = 0x721,
  SERIAL_7O2 = 0x722,
  SERIAL_8N1 = 0x801,
  SERIAL_8N2 = 0x802,
  SERIAL_8E1 = 0x811,
  SERIAL_8E2 = 0x812,
  SERIAL_8O1 = 0x821,
  SERIAL_8O2 = 0x822
};

class HardwareSerial : public Stream {
 public:
  constexpr explicit HardwareSerial(int port) : port_(port) {}
  void begin(unsigned long baud, int format = SERIAL_8N1);
  void end();
  int available() override;
  int peek() override;
  int read() override;
  int availableForWrite() override;
  void flush() override;
  size_t write(uint8_t value) override;
  using Print::write;
  operator bool() const {
    return true;
  }

 private:
  int port_;
};

extern HardwareSerial Serial, Serial1, Serial2, Serial3;

#endif  // JCBSIM_HAL_ARDUINO_HARDWARESERIAL_H_
