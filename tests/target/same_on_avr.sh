#!/bin/sh
# same_on_avr.sh HOST_PROGRAM AVR_GCC_ARGUMENT...
# Builds the same program for an ATmega1284P, which has the JCB's 16-bit int, RAM and flash, runs it
# under simavr, and compares what the two print.
set -eu
host=$1
shift
avr-gcc -mmcu=atmega1284p -std=c11 -Os -Wall -Wextra -Werror "$@" -o "$host.elf"
expected=$("$host" | grep -o 'hash=[0-9a-f]*')
actual=$(timeout 120 simavr -m atmega1284p -f 16000000 "$host.elf" 2>&1 | grep -ao 'hash=[0-9a-f]*')
echo "host: $expected, AVR: $actual"
[ "$expected" = "$actual" ]
