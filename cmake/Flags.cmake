# Warnings, sanitizers and optimisation, for the project's own targets.

set(JCBSIM_WARNINGS
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings
  $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
  $<$<BOOL:${JCBSIM_WERROR}>:-Werror>)

# Code that runs in the host process. Without contraction, results are the same with and without
# fused multiply-add.
function(jcbsim_host_flags target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE ${JCBSIM_WARNINGS} -ffp-contract=off)
  if(JCBSIM_SANITIZE)
    # mujoco.h compiles under gcc's ASan only without its macro, and under clang's only with asm.
    set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitize} -fno-omit-frame-pointer
      -U__SANITIZE_ADDRESS__ $<$<C_COMPILER_ID:Clang>:-Dasm=__asm__>)
    target_link_options(${target} PRIVATE ${sanitize})
  endif()
endfunction()

# Images. They trap on undefined behaviour, which needs no runtime and adds nothing to their RAM.
function(jcbsim_image_flags target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE ${JCBSIM_WARNINGS})
  if(JCBSIM_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=undefined,float-cast-overflow
      -fsanitize-undefined-trap-on-error)
    target_link_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fsanitize-undefined-trap-on-error>)
  endif()
endfunction()

# Code that runs in every step, which is many small calls between files.
include(CheckIPOSupported)
check_ipo_supported(RESULT JCBSIM_HAS_LTO LANGUAGES C)
function(jcbsim_optimise target)
  if(JCBSIM_HAS_LTO AND NOT (CMAKE_BUILD_TYPE STREQUAL Debug OR JCBSIM_SANITIZE OR
                             JCBSIM_FIRMWARE_SANITIZE OR JCBSIM_FIRMWARE_COVERAGE))
    set(gcc -fno-tree-slp-vectorize --param=max-inline-insns-auto=200 --param=inline-unit-growth=200)
    target_compile_options(${target} PRIVATE -O3 "$<$<C_COMPILER_ID:GNU>:${gcc}>")
    target_link_options(${target} PRIVATE "$<$<C_COMPILER_ID:GNU>:${gcc}>")
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  endif()
endfunction()
