file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(jcbsim ${sources})
jcbsim_host_flags(jcbsim)
target_link_libraries(jcbsim PRIVATE jcbsim_verbs ${CMAKE_DL_LIBS})

configure_file(compare-revisions.sh "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/jcbsim-compare-revisions"
  COPYONLY)
install(PROGRAMS compare-revisions.sh TYPE BIN RENAME jcbsim-compare-revisions)

include("${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
jcbsim_embed_folder(jcbsim starter_files "${PROJECT_SOURCE_DIR}/examples/starter"
  CMakeLists.txt README.md firmware/board.h firmware/control.c sil/glue.c robot.xml
  scenarios/step.yaml scenarios/wrap.yaml ci.sh .github/workflows/firmware.yml .gitignore)
jcbsim_embed_folder(jcbsim joint_files "${PROJECT_SOURCE_DIR}/examples/joint"
  firmware/board.h firmware/control.c sil/glue.c)
