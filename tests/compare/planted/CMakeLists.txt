# Builds only the JCB images, from the copy of their sources that build.sh patches.
cmake_minimum_required(VERSION 3.20)
project(images LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(JCBSIM_FIRMWARE_DIR "${PROJECT_BINARY_DIR}/images")

include(cmake/Flags.cmake)
include(cmake/Firmware.cmake)
add_subdirectory(firmware_sil)
