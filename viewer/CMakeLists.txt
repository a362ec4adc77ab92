if(NOT JCBSIM_VIEWER)
  return()
endif()
find_package(OpenGL REQUIRED)

add_library(jcbsim_viewing OBJECT
  app.c draw.c keys.c media.c mouse.c offscreen.c prompt.c stage.c viewer.c window.c
  sim/hand.c sim/plot.c sim/save.c sim/session.c sim/slider.c sim/take.c sim/watch.c
  ui/boards.c ui/canvas.c ui/checks.c ui/console.c ui/frame.c ui/messages.c ui/plots.c ui/side.c)
jcbsim_host_flags(jcbsim_viewing)
set_target_properties(jcbsim_viewing PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(jcbsim_viewing PUBLIC jcbsim_runner deps::yaml deps::cairo glfw OpenGL::GL)

# `jcbsim view` loads this, so that no other command needs OpenGL, a display or cairo.
add_library(jcbsim_viewer MODULE)
jcbsim_host_flags(jcbsim_viewer)
target_link_libraries(jcbsim_viewer PRIVATE jcbsim_viewing)
target_link_options(jcbsim_viewer PRIVATE LINKER:-z,defs,--exclude-libs,ALL)
set_target_properties(jcbsim_viewer PROPERTIES
  PREFIX ""
  OUTPUT_NAME viewer
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/jcbsim")
