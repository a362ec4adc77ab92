# jcbsim_add_firmware(NAME [HEAP BYTES] [PREEMPT] [FREERTOS] [ARDUINO] SOURCE...)
#
# Builds the image NAME.so, as the target NAME, in JCBSIM_FIRMWARE_DIR, with every flag that the
# loader needs. The reasons stand above the function. The targets NAME_avr and NAME_cortex_m3 build
# the same sources for those chips: see docs/target.md.
include_guard(GLOBAL)
include(CheckCCompilerFlag)
include("${CMAKE_CURRENT_LIST_DIR}/Arduino.cmake")
check_c_compiler_flag(-ftrivial-auto-var-init=pattern JCBSIM_HAS_PATTERN_INIT)
check_c_compiler_flag(-fno-ipa-reference-addressable JCBSIM_HAS_GCC_KEEP)
check_c_compiler_flag(-fkeep-persistent-storage-variables JCBSIM_HAS_CLANG_KEEP)

option(JCBSIM_FIRMWARE_COVERAGE "Build firmware images that count lines for gcov" OFF)
set(JCBSIM_FIRMWARE_SANITIZE "" CACHE STRING "Sanitizers for firmware images: address,undefined")
set(JCBSIM_AVR_FLAGS "" CACHE STRING "More flags for avr-gcc")
set(JCBSIM_CORTEX_M3_FLAGS "" CACHE STRING "More flags for arm-none-eabi-gcc")

# The folder that holds hal/. The installed package sets it before it includes this file.
if(NOT JCBSIM_INCLUDE_DIR)
  set(JCBSIM_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../firmware_sil")
endif()
get_filename_component(JCBSIM_INCLUDE_DIR "${JCBSIM_INCLUDE_DIR}" ABSOLUTE)

add_library(jcbsim_hal INTERFACE)
add_library(jcbsim::hal ALIAS jcbsim_hal)
target_include_directories(jcbsim_hal INTERFACE "${JCBSIM_INCLUDE_DIR}")

# Without debug information, so that gdb and crash reports step over it.
function(jcbsim_add_runtime name type)
  get_target_property(include_dir jcbsim_hal INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM ARGN PREPEND "${include_dir}/hal/runtime/")
  add_library(${name} ${type} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE jcbsim::hal)
  set_target_properties(${name} PROPERTIES
    C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${name} PRIVATE
    -O2 -g0 -fno-builtin -fno-lto -fno-sanitize=all -fno-stack-protector -U_FORTIFY_SOURCE)

  # A user's warnings are not for this code. Its hooks and wrappers have no headers, and pass formats on.
  if(JCBSIM_WARNINGS)
    target_compile_options(${name} PRIVATE ${JCBSIM_WARNINGS} -Wno-missing-prototypes
      -Wno-format-nonliteral)
  else()
    target_compile_options(${name} PRIVATE -w)
  endif()
endfunction()

jcbsim_add_runtime(jcbsim_runtime STATIC
  destructors.c log.c main.c preempt.c random.c scrub.c sort.c strings.c switch.c tasks.c throws.c)

function(jcbsim_add_heap name bytes)
  if(NOT bytes MATCHES "^[1-9][0-9]?[0-9]?[0-9]?[0-9]?[0-9]?[0-9]?[0-9]?$"
      OR bytes LESS 32 OR bytes GREATER 33554432)
    message(FATAL_ERROR "${name}: HEAP is \"${bytes}\"; give it a number of bytes, from 32 to 33554432")
  endif()
  jcbsim_add_runtime(${name}_heap OBJECT allocation.c heap.c)
  target_compile_definitions(${name}_heap PRIVATE HAL_HEAP_BYTES=${bytes})
  if(JCBSIM_FIRMWARE_COVERAGE)
    target_compile_definitions(${name}_heap PRIVATE HAL_HEAP_COUNTED)
  endif()
  if(JCBSIM_FIRMWARE_SANITIZE MATCHES address)
    target_compile_definitions(${name}_heap PRIVATE HAL_HEAP_SANITIZED)
  endif()
  target_link_libraries(${name} PRIVATE ${name}_heap)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-includehal/runtime/cxx_templates.h>)
endfunction()

# The tools are looked for only when one of these targets is built.
function(jcbsim_add_cross_targets name preempt)
  set(settings "${CMAKE_CURRENT_BINARY_DIR}/cross/${name}$<CONFIG>")
  file(GENERATE OUTPUT "${settings}-$<COMPILE_LANGUAGE>.cmake" CONTENT "
    set(name ${name})
    set(preempt ${preempt})
    set(folder [==[$<TARGET_FILE_DIR:${name}>]==])
    set(source_dir [==[${CMAKE_CURRENT_SOURCE_DIR}]==])
    set(sources [==[$<TARGET_PROPERTY:${name},SOURCES>]==])
    set(includes [==[$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>]==])
    set(macros [==[$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>]==])
    set(options [==[$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>]==])
    set(hal [==[$<TARGET_PROPERTY:jcbsim_hal,INTERFACE_INCLUDE_DIRECTORIES>]==])
    set(host_compiler [==[${CMAKE_C_COMPILER}]==])
    set(avr_flags [==[${JCBSIM_AVR_FLAGS}]==])
    set(cortex_m3_flags [==[${JCBSIM_CORTEX_M3_FLAGS}]==])\n")
  foreach(chip avr cortex_m3)
    add_custom_target(${name}_${chip} VERBATIM COMMAND "${CMAKE_COMMAND}" -Dchip=${chip}
      "-Dsettings=${settings}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Cross.cmake")
    add_dependencies(${name}_${chip} ${name})
  endforeach()
endfunction()

# Makes __FILE__ relative to the project, so that the image is the same wherever that is. Of the
# folders that hold a file, the last in the list counts.
function(jcbsim_hide_paths name)
  set(maps "")
  set(folder "${CMAKE_SOURCE_DIR}")
  set(relative "")
  while(folder MATCHES "^(.*)/[^/]+$")
    set(parent "${CMAKE_MATCH_1}")
    list(PREPEND maps "${folder}/=${relative}")
    set(folder "${parent}")
    string(APPEND relative "../")
  endwhile()
  cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${CMAKE_SOURCE_DIR}" in_source)
  if(NOT in_source)
    list(APPEND maps "${CMAKE_BINARY_DIR}/=build/")
  endif()
  get_target_property(include_dir jcbsim_hal INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND maps "${include_dir}/hal/=hal/")
  list(TRANSFORM maps PREPEND -fmacro-prefix-map=)
  target_compile_options(${name} PRIVATE ${maps})
endfunction()

# Has the compiler call runtime/preempt.c in every basic block, and before every memory access. For
# the second gcc has only ThreadSanitizer's hooks, which go neither with AddressSanitizer nor with
# link-time optimisation.
function(jcbsim_add_preemption name)
  target_compile_options(${name} PRIVATE -fsanitize-coverage=trace-pc)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    target_compile_options(${name} PRIVATE -fsanitize-coverage=trace-loads,trace-stores)
  elseif(JCBSIM_FIRMWARE_SANITIZE MATCHES address)
    target_compile_options(${name} PRIVATE -fno-lto)
  else()
    target_compile_options(${name} PRIVATE -fno-lto -fsanitize=thread -U__SANITIZE_THREAD__ -Wno-tsan
      $<$<VERSION_GREATER_EQUAL:$<C_COMPILER_VERSION>,11>:--param=tsan-instrument-func-entry-exit=0>)
  endif()
endfunction()

# The flags of an image, and why it has them:
#   -g: variables become signals, and crashes get source lines.
#   -UNDEBUG: assert works in every build type.
#   -fPIC, -fvisibility=hidden, -Bsymbolic: a name in the firmware never binds to the host's.
#   -ffp-contract=off: results do not depend on fused multiply-add.
#   -ftrivial-auto-var-init=pattern: an uninitialised local is the same in every run, and not zero,
#     which would hide the bug: bytes of 0xFE with gcc 12 or later, and 0xAA or NaN with clang. A
#     bool is the exception: with either compiler it can still read as false, and no flag changes
#     that.
#   -fmacro-prefix-map: __FILE__ is relative to the project, so the image is the same in any folder.
#   -fno-ipa-reference-addressable, -fkeep-persistent-storage-variables: gcc and clang keep a static
#     that is only written, so it can be recorded.
#   -fno-stack-protector: its random canary would enter the state through a main loop's stack.
#   -fstack-clash-protection: a large frame cannot jump over the stack's guard page.
#   -U_FORTIFY_SOURCE: printf keeps its name, so it can be wrapped.
#   -fno-exceptions, -fno-threadsafe-statics: the C++ runtime keeps their state outside the image.
#   -fno-gnu-unique: each copy of the image has its own inline and template statics.
#   -fsanitize-coverage; for gcc also -fsanitize=thread, without its library, and -fno-lto: with
#     PREEMPT, hooks in basic blocks and at memory accesses.
#   -pg -mfentry: on x86, unless optimised and without PREEMPT or ARDUINO: a hook wipes the dead
#     stack, whose pointers would enter the state.
#   -z,now, -z,relro: the host's addresses are bound at load, outside the RAM that is saved.
#   -z,defs: a function that the glue lacks is a link error.
#   --wrap: printf, assert and exit go to the board's log, and static destructors are dropped.
function(jcbsim_add_firmware name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PREEMPT;FREERTOS;ARDUINO" "HEAP;LOOP_US" LIBRARIES)
  if(arg_ARDUINO AND NOT DEFINED arg_HEAP)
    set(arg_HEAP 16384)
  endif()
  if(arg_FREERTOS)
    set(arg_PREEMPT TRUE)
  endif()
  if(NOT JCBSIM_FIRMWARE_DIR)
    set(JCBSIM_FIRMWARE_DIR "${CMAKE_BINARY_DIR}/firmware")
  endif()
  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  jcbsim_add_cross_targets(${name} ${arg_PREEMPT})
  jcbsim_hide_paths(${name})
  target_link_libraries(${name} PRIVATE jcbsim::hal jcbsim_runtime m)
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    SKIP_BUILD_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY "$<1:${JCBSIM_FIRMWARE_DIR}>")
  target_compile_options(${name} PRIVATE
    -g -UNDEBUG -ffp-contract=off -fno-stack-protector -fstack-clash-protection -U_FORTIFY_SOURCE
    $<$<BOOL:${JCBSIM_HAS_PATTERN_INIT}>:-ftrivial-auto-var-init=pattern>
    $<$<BOOL:${JCBSIM_HAS_GCC_KEEP}>:-fno-ipa-reference-addressable>
    $<$<BOOL:${JCBSIM_HAS_CLANG_KEEP}>:-fkeep-persistent-storage-variables>
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-threadsafe-statics>"
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)

  set(wrapped printf vprintf fprintf vfprintf puts fputs putchar putc fputc fwrite __assert_fail exit
    __cxa_atexit)
  list(JOIN wrapped ",--wrap=" wrapped)
  target_link_options(${name} PRIVATE LINKER:-z,now,-z,relro,-Bsymbolic LINKER:--wrap=${wrapped})

  # With link-time optimisation, gcc looks at this only when it links.
  target_link_options(${name} PRIVATE $<$<BOOL:${JCBSIM_HAS_GCC_KEEP}>:-fno-ipa-reference-addressable>)

  if(DEFINED arg_HEAP OR "HEAP" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    jcbsim_add_heap(${name} "${arg_HEAP}")
  endif()
  if(arg_ARDUINO)
    jcbsim_add_sketch(${name} "${arg_LOOP_US}" "${arg_LIBRARIES}")
  elseif(DEFINED arg_LOOP_US OR DEFINED arg_LIBRARIES)
    message(FATAL_ERROR "${name}: LOOP_US and LIBRARIES are for a sketch. Add ARDUINO, or drop them.")
  endif()
  if(arg_PREEMPT)
    jcbsim_add_preemption(${name})
  endif()

  # For runtime/scrub.c. Code that is optimised and has no hooks seldom leaves a pointer in a frame.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(optimised $<CONFIG:Release,RelWithDebInfo,MinSizeRel>)
    if(arg_PREEMPT OR arg_ARDUINO OR JCBSIM_FIRMWARE_COVERAGE)
      set(optimised 0)
    endif()
    target_compile_options(${name} PRIVATE "$<$<NOT:${optimised}>:-pg;-mfentry>")
  endif()
  if(arg_FREERTOS)
    get_target_property(include_dir jcbsim_hal INTERFACE_INCLUDE_DIRECTORIES)
    target_sources(${name} PRIVATE "${include_dir}/hal/freertos/port.c")
    target_include_directories(${name} BEFORE PRIVATE "${include_dir}/hal/freertos")
  endif()

  if(JCBSIM_FIRMWARE_COVERAGE)
    target_compile_options(${name} PRIVATE -O0 --coverage)
    # Or an interrupt between reading and writing a counter would lose counts.
    target_compile_options(${name} PRIVATE $<$<BOOL:${arg_PREEMPT}>:-fprofile-update=atomic>)
    # libgcov prints, and is linked after the runtime.
    target_link_options(${name} PRIVATE --coverage LINKER:-u,__wrap_fwrite)
  endif()
  if(JCBSIM_FIRMWARE_SANITIZE)
    target_compile_options(${name} PRIVATE
      -fsanitize=${JCBSIM_FIRMWARE_SANITIZE} -fno-sanitize-recover=all -DHAL_STACK_EXTRA=131072
      $<$<C_COMPILER_ID:GNU>:--param=asan-use-after-return=0>
      $<$<C_COMPILER_ID:Clang>:-fsanitize-address-use-after-return=never>)
    # AddressSanitizer's library is linked first, and has a strtok of its own.
    target_link_options(${name} PRIVATE -fsanitize=${JCBSIM_FIRMWARE_SANITIZE} LINKER:-u,hal_strtok_rest)
  else()
    target_link_options(${name} PRIVATE LINKER:-z,defs)
  endif()
endfunction()
