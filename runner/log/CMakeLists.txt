target_sources(jcbsim_runner PRIVATE cell.c csv.c log.c log_result.c table.c timeline.c)

# glibc has iconv, but a conda environment hides its header behind that of GNU libiconv.
find_library(iconv_LIBRARY iconv)
if(iconv_LIBRARY)
  target_link_libraries(jcbsim_runner PRIVATE "${iconv_LIBRARY}")
endif()
