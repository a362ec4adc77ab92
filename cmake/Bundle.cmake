# Run by `cmake --install`: copies the libraries that an installation needs, and their licences.
cmake_policy(VERSION 3.20)
if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()

# The conda package that a library came with names the folder that it was unpacked from, which has
# its licence texts. GCC's libraries have only their exception there, so they get the GPL from the
# system, as do those under the LGPL 3, which builds on it.
function(bundle_licence library folder)
  cmake_path(GET library PARENT_PATH environment)
  cmake_path(GET environment PARENT_PATH environment)
  cmake_path(GET library FILENAME file)
  file(GLOB records "${environment}/conda-meta/*.json")
  set(texts "")
  set(listed "lib/${file}")
  if(file MATCHES "^libfreetype")
    set(listed "lib/pkgconfig/freetype2.pc")  # of the same project, only this package has the texts
  endif()
  foreach(record ${records})
    file(READ "${record}" json)
    string(FIND "${json}" "\"${listed}\"" found)
    if(found EQUAL -1)
      continue()
    endif()
    foreach(key name version license extracted_package_dir)
      string(JSON ${key} ERROR_VARIABLE ignored GET "${json}" ${key})
    endforeach()
    file(GLOB texts "${extracted_package_dir}/info/licenses/*")
    string(REGEX MATCHALL "\"share/licenses/[^\"]*" more "${json}")
    list(TRANSFORM more REPLACE "^\"" "${environment}/")
    list(APPEND texts ${more})
    if(license MATCHES "GPL-3")
      file(GLOB gpl /usr/share/common-licenses/GPL-3 /usr/share/licenses/*/GPL-3*.txt)
      list(APPEND texts ${gpl})
    endif()
    break()
  endforeach()
  if(NOT texts)
    message(WARNING "No licence text was found for ${file}, so do not pass this installation on. "
      "The texts come from conda's package cache: remove the environment, and build again.")
    return()
  endif()
  list(REMOVE_DUPLICATES texts)
  file(INSTALL ${texts} DESTINATION "${folder}/${name}")
  set(licence_row "${name} ${version}, ${license}; see ${name}/" PARENT_SCOPE)
endfunction()

# Debugging information is over half of an installation, and most of that is in GCC's libraries.
# Symbols and unwind tables stay, for backtraces. The images keep their DWARF, which names their
# signals, and the plugin keeps its own for `jcbsim debug`.
function(strip_debug strip)
  foreach(file ${ARGN})
    if(strip AND EXISTS "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${file}")
      execute_process(COMMAND "${strip}" --strip-debug "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${file}"
        COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()

# Every library that is not the system's comes along. Those for fonts and X11 stay behind, since
# they look for their settings where they were first installed. Each is one file under the name that
# the loader asks for, because a wheel holds no links.
function(bundle_libraries command viewer strip)
  file(GET_RUNTIME_DEPENDENCIES
    EXECUTABLES "${command}"
    MODULES ${viewer}
    RESOLVED_DEPENDENCIES_VAR libraries
    CONFLICTING_DEPENDENCIES_PREFIX conflicting
    PRE_EXCLUDE_REGEXES "^lib(jcbsim|fontconfig|X|xcb|GL|EGL|OpenGL)"
    POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/")
  foreach(name ${conflicting_FILENAMES})
    list(GET conflicting_${name} 0 first)
    list(APPEND libraries "${first}")
  endforeach()

  set(licences "${CMAKE_INSTALL_PREFIX}/share/jcbsim/licenses")
  set(index "The libraries in lib/jcbsim/deps are builds from conda-forge, whose recipes name\n")
  string(APPEND index "their sources. They are unchanged, but that GCC's lack their debugging information.\n\n")
  foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
    file(INSTALL FILES "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/jcbsim/deps"
      TYPE FILE RENAME "${name}")
    if(name MATCHES "^lib(stdc\\+\\+|gcc_s|gfortran|quadmath)\\.")
      strip_debug("${strip}" "lib/jcbsim/deps/${name}")
    endif()
    set(licence_row "no licence text was found")
    bundle_licence("${real}" "${licences}")
    string(APPEND index "${name}: ${licence_row}\n")
  endforeach()
  strip_debug("${strip}" bin/jcbsim lib/libjcbsim_run.so lib/jcbsim/viewer.so)
  file(WRITE "$ENV{DESTDIR}${licences}/README.txt" "${index}")
endfunction()
