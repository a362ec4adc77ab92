cmake_minimum_required(VERSION 3.20)
project(firmware C)
find_package(jcbsim 0.1 REQUIRED)

jcbsim_add_firmware(joint firmware/control.c sil/glue.c)
target_include_directories(joint PRIVATE firmware)
