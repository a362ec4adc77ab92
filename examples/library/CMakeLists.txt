cmake_minimum_required(VERSION 3.20)
project(wave C)
find_package(jcbsim 0.1 REQUIRED)

add_executable(wave wave.c)
target_link_libraries(wave PRIVATE jcbsim::run m)
