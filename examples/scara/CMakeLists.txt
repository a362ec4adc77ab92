cmake_minimum_required(VERSION 3.20)
project(scara C CXX)
find_package(jcbsim 0.1 REQUIRED)
set(CMAKE_CXX_STANDARD 14)

jcbsim_add_firmware(shoulder shoulder/main.c shoulder/encoder.c shoulder/sil/glue.c)
target_include_directories(shoulder PRIVATE shoulder/sil)

jcbsim_add_firmware(elbow elbow/servo.cpp elbow/sil/glue.cpp)
target_include_directories(elbow PRIVATE elbow)

jcbsim_add_firmware(lift lift/lift.c lift/lift_data.c lift/sil/glue.c)
target_include_directories(lift PRIVATE lift)
