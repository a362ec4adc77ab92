// Text and numbers, to anything that can write a byte.
#ifndef JCBSIM_HAL_ARDUINO_PRINT_H_
#define JCBSIM_HAL_ARDUINO_PRINT_H_

#include <stdint.h>

#include "WString.h"

#define DEC 10
#define HEX 16
#define OCT 8
#define BIN 2

class Print;

class Printable {
 public:
  virtual size_t printTo(Print& out) const = 0;
};

class Print {
 public:
  virtual size_t write(uint8_t value) = 0;
  virtual size_t write(const uint8_t* bytes, size_t count);
  size_t write(int value) {
    return write(uint8_t(value));
  }
  size_t write(unsigned value) {
    return write(uint8_t(value));
  }
  size_t write(long value) {
    return write(uint8_t(value));
  }
  size_t write(unsigned long value) {
    return write(uint8_t(value));
  }
  size_t write(const char* text, size_t count) {
    return write(reinterpret_cast<const uint8_t*>(text), count);
  }
  size_t write(const char* text) {
    return text ? write(text, strlen(text)) : 0;
  }
  virtual int availableForWrite() {
    return 0;
  }
  virtual void flush() {}
  int getWriteError() const {
    return write_error_;
  }
  void clearWriteError() {
    write_error_ = 0;
  }

  size_t print(const char* text) {
    return write(text);
  }
  size_t print(const __FlashStringHelper* text) {
    return write(reinterpret_cast<const char*>(text));
  }
  size_t print(const String& text) {
    return write(text.c_str(), text.length());
  }
  size_t print(char letter) {
    return write(uint8_t(letter));
  }
  size_t print(const Printable& object) {
    return object.printTo(*this);
  }
  size_t print(unsigned char number, int base = DEC) {
    return print(0ULL + number, base);
  }
  size_t print(int number, int base = DEC) {
    return print(0LL + number, base);
  }
  size_t print(unsigned number, int base = DEC) {
    return print(0ULL + number, base);
  }
  size_t print(long number, int base = DEC) {
    return print(0LL + number, base);
  }
  size_t print(unsigned long number, int base = DEC) {
    return print(0ULL + number, base);
  }
  size_t print(long long number, int base = DEC);
  size_t print(unsigned long long number, int base = DEC);
  size_t print(double number, int decimals = 2);
  size_t printf(const char* format, ...) __attribute__((format(printf, 2, 3)));

  size_t println() {
    return write("\r\n");
  }
// A number goes by value, since a static member may have no address.
#define HAL_PRINT_LINE(Type)           \
  size_t println(Type value) {         \
    const size_t count = print(value); \
    return count + println();          \
  }
  HAL_PRINT_LINE(const char*)
  HAL_PRINT_LINE(const __FlashStringHelper*)
  HAL_PRINT_LINE(const String&)
  HAL_PRINT_LINE(const Printable&)
  HAL_PRINT_LINE(char)
  HAL_PRINT_LINE(unsigned char)
  HAL_PRINT_LINE(int)
  HAL_PRINT_LINE(unsigned)
  HAL_PRINT_LINE(long)
  HAL_PRINT_LINE(unsigned long)
  HAL_PRINT_LINE(long long)
  HAL_PRINT_LINE(unsigned long long)
  HAL_PRINT_LINE(double)
  template <class T>
  size_t println(T value, int form) {
    const size_t count = print(value, form);
    return count + println();
  }

 protected:
  void setWriteError(int error = 1) {
    write_error_ = error;
  }

 private:
  int write_error_ = 0;
};

#endif  // JCBSIM_HAL_ARDUINO_PRINT_H_
