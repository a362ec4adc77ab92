# The folders are layers, the lowest first: tests/python/test_layers.py keeps includes running down.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/runner/library/[^/]*$")
add_library(jcbsim_runner STATIC ${sources} $<TARGET_OBJECTS:jcbsim_handle>)

# Makes the C string report_SUFFIX from the file report/report.SUFFIX.
function(embed suffix)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.${suffix})
  file(READ report/report.${suffix} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/report_${suffix}.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "const unsigned char report_${suffix}[] = {${bytes}0};\n")
  target_sources(jcbsim_runner PRIVATE "${source}")
endfunction()

embed(css)
embed(js)

jcbsim_host_flags(jcbsim_runner)
target_compile_definitions(jcbsim_runner PUBLIC JCBSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(jcbsim_runner
  PUBLIC jcbsim_plugin jcbsim_base jcbsim::hal deps::jansson m
  PRIVATE deps::dw deps::elf deps::lapacke deps::utf8proc deps::xxhash deps::yaml Threads::Threads
    ${CMAKE_DL_LIBS})

# glibc has iconv, but a conda environment hides its header behind that of GNU libiconv.
find_library(iconv_LIBRARY iconv)
if(iconv_LIBRARY)
  target_link_libraries(jcbsim_runner PRIVATE "${iconv_LIBRARY}")
endif()

# A host that is written in Python finds its client here, without having installed it.
set(client "${PROJECT_SOURCE_DIR}/python/jcbsim_host")
set(client_dir "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/jcbsim/python")
file(GLOB modules CONFIGURE_DEPENDS "${client}/*.py")
file(MAKE_DIRECTORY "${client_dir}")
file(CREATE_LINK "${client}" "${client_dir}/jcbsim_host" SYMBOLIC)
file(CREATE_LINK "${client}/startup/sitecustomize.py" "${client_dir}/sitecustomize.py" SYMBOLIC)
install(FILES ${modules} DESTINATION lib/jcbsim/python/jcbsim_host)
install(FILES "${client}/startup/sitecustomize.py" DESTINATION lib/jcbsim/python)

# The command has these objects from the runner, and other programs from libjcbsim_run.so. That
# exports jcbsim_run.h alone, and never unloads, since the plugin keeps a pointer into it.
file(GLOB handle_sources CONFIGURE_DEPENDS library/*.c)
add_library(jcbsim_handle OBJECT ${handle_sources})
jcbsim_host_flags(jcbsim_handle)
set_target_properties(jcbsim_handle PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_definitions(jcbsim_handle PRIVATE JCBSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(jcbsim_handle PRIVATE jcbsim_plugin jcbsim::hal deps::jansson)

add_library(jcbsim_run SHARED $<TARGET_OBJECTS:jcbsim_handle>)
jcbsim_host_flags(jcbsim_run)
target_link_libraries(jcbsim_run PRIVATE jcbsim_runner)
target_link_options(jcbsim_run PRIVATE LINKER:-z,nodelete,--exclude-libs,ALL,--as-needed)
