# Makes the C string report_SUFFIX from the file report.SUFFIX.
function(embed suffix)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.${suffix})
  file(READ report.${suffix} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/report_${suffix}.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "const unsigned char report_${suffix}[] = {${bytes}0};\n")
  target_sources(jcbsim_runner PRIVATE "${source}")
endfunction()

embed(css)
embed(js)
target_sources(jcbsim_runner PRIVATE
  figure.c html.c junit.c markdown.c plots.c report.c run_report.c)
