# Builds the examples with jcbsim itself, for its tests. Each is also a project of its own.
set(jcbsim_DIR "${PROJECT_BINARY_DIR}/lib/cmake/jcbsim")
set(JCBSIM_FIRMWARE_DIR "${CMAKE_CURRENT_BINARY_DIR}/firmware")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${JCBSIM_WARNINGS}>")
add_subdirectory(chip)
add_subdirectory(starter)
add_subdirectory(servos)

# It has no robot of its own, and takes the starter's CMakeLists.txt in a project.
jcbsim_add_firmware(own_joint joint/firmware/control.c joint/sil/glue.c)
target_include_directories(own_joint PRIVATE joint/firmware)
add_subdirectory(races)
add_subdirectory(library)
add_dependencies(wave jcbsim_run)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  add_subdirectory(scara)
  add_subdirectory(arduino)
endif()
