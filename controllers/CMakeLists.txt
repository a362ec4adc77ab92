# add_supervisor(NAME SOURCE...) builds an image that talks to JCBs and has a console.
function(add_supervisor name)
  set(common "${PROJECT_SOURCE_DIR}/controllers/common")
  set(jcb "${PROJECT_SOURCE_DIR}/firmware_sil/jcb")
  jcbsim_add_firmware(${name} ${ARGN}
    ${common}/line.c ${common}/link.c ${common}/nameplate.c ${common}/tuning.c
    ${jcb}/protocol.c ${jcb}/parameters.c)
  jcbsim_image_flags(${name})
  jcbsim_optimise(${name})
endfunction()

add_subdirectory(arm)
add_subdirectory(biped)
add_supervisor(bench bench/bench.c)
add_supervisor(joints joints/joints.c joints/law.c)

jcbsim_add_firmware(pid bench/pid.c common/line.c)
jcbsim_image_flags(pid)
