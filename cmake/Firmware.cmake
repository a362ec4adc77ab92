# jcbsim_add_firmware(NAME SOURCE...)
#
# Builds the image NAME.so, as the target NAME, in JCBSIM_FIRMWARE_DIR, with every flag that the
# loader needs. docs/firmware.md gives the reason for each.
include(CheckCCompilerFlag)
check_c_compiler_flag(-ftrivial-auto-var-init=zero JCBSIM_HAS_ZERO_INIT)
check_c_compiler_flag(-fno-ipa-reference-addressable JCBSIM_HAS_GCC_KEEP)
check_c_compiler_flag(-fkeep-persistent-storage-variables JCBSIM_HAS_CLANG_KEEP)

function(jcbsim_add_firmware name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE jcbsim::hal)
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    C_VISIBILITY_PRESET hidden
    SKIP_BUILD_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY "${JCBSIM_FIRMWARE_DIR}")
  target_compile_options(${name} PRIVATE
    -g -ffp-contract=off
    $<$<BOOL:${JCBSIM_HAS_ZERO_INIT}>:-ftrivial-auto-var-init=zero>
    $<$<BOOL:${JCBSIM_HAS_GCC_KEEP}>:-fno-ipa-reference-addressable>
    $<$<BOOL:${JCBSIM_HAS_CLANG_KEEP}>:-fkeep-persistent-storage-variables>)
  target_link_options(${name} PRIVATE LINKER:-z,now,-z,relro,-z,defs,-Bsymbolic)
endfunction()
