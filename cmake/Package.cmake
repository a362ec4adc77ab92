# `cmake --install`, the CPack archive, and find_package(jcbsim). An installation can be moved.
include(CMakePackageConfigHelpers)

#---------------------------------- find_package ---------------------------------------------------

function(write_package_config folder hal_dir plugin_dir run_dir data_dir cmake_dir
    mujoco_include_dir mujoco_library)
  configure_file(cmake/jcbsimConfig.cmake.in "${folder}/jcbsimConfig.cmake" @ONLY)
  write_basic_package_version_file("${folder}/jcbsimConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion)
endfunction()

get_target_property(mujoco_library mujoco::mujoco LOCATION)
get_target_property(mujoco_includes mujoco::mujoco INTERFACE_INCLUDE_DIRECTORIES)
list(GET mujoco_includes 0 mujoco_include_dir)
cmake_path(GET mujoco_library FILENAME mujoco_file)

# The build folder is a package too.
write_package_config("${PROJECT_BINARY_DIR}/lib/cmake/jcbsim" "${PROJECT_SOURCE_DIR}/firmware_sil"
  "${PROJECT_SOURCE_DIR}/plugin" "${PROJECT_SOURCE_DIR}/runner/library" "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/cmake" "${mujoco_include_dir}" "${mujoco_library}")
write_package_config("${PROJECT_BINARY_DIR}/package" "\${JCBSIM_PREFIX}/include/jcbsim"
  "\${JCBSIM_PREFIX}/include/jcbsim" "\${JCBSIM_PREFIX}/include/jcbsim"
  "\${JCBSIM_PREFIX}/share/jcbsim" "\${CMAKE_CURRENT_LIST_DIR}"
  "\${JCBSIM_PREFIX}/include/jcbsim/deps" "\${JCBSIM_PREFIX}/lib/jcbsim/deps/${mujoco_file}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION lib/cmake/jcbsim)
install(FILES cmake/Arduino.cmake cmake/Cross.cmake cmake/Device.cmake cmake/Firmware.cmake
  DESTINATION lib/cmake/jcbsim)

#---------------------------------- Programs and images --------------------------------------------

# Our own copies come first, since lib/ may be shared with a Python environment's libraries.
set_target_properties(jcbsim PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/jcbsim/deps;$ORIGIN/../lib")
set_target_properties(jcbsim_plugin PROPERTIES INSTALL_RPATH "$ORIGIN/jcbsim/deps")
set_target_properties(jcbsim_run PROPERTIES INSTALL_RPATH "$ORIGIN/jcbsim/deps;$ORIGIN")
install(TARGETS jcbsim jcbsim_plugin jcbsim_run RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
if(JCBSIM_VIEWER)
  set_target_properties(jcbsim_viewer PROPERTIES INSTALL_RPATH "$ORIGIN/deps;$ORIGIN/..")
  install(TARGETS jcbsim_viewer LIBRARY DESTINATION lib/jcbsim)
endif()
install(DIRECTORY "${JCBSIM_FIRMWARE_DIR}/" DESTINATION lib/jcbsim/firmware
  FILES_MATCHING PATTERN "*.so" PATTERN "*.elf")

install(SCRIPT cmake/Bundle.cmake)
install(CODE "set(strip \"${CMAKE_STRIP}\")")
install(CODE [[bundle_libraries("$<TARGET_FILE:jcbsim>"
  "$<$<TARGET_EXISTS:jcbsim_viewer>:$<TARGET_FILE_DIR:jcbsim_plugin>/jcbsim/viewer.so>" "${strip}")]])

#---------------------------------- Sources and data -----------------------------------------------

install(DIRECTORY firmware_sil/hal DESTINATION include/jcbsim)
file(GLOB plugin_headers CONFIGURE_DEPENDS plugin/*.h)
install(FILES ${plugin_headers} runner/library/jcbsim_run.h DESTINATION include/jcbsim)
install(DIRECTORY "${mujoco_include_dir}/mujoco" DESTINATION include/jcbsim/deps)
install(DIRECTORY docs examples models scenes DESTINATION share/jcbsim USE_SOURCE_PERMISSIONS
  REGEX "/(build|out|\\.jcbsim|__pycache__)$" EXCLUDE)
install(DIRECTORY python/ DESTINATION lib/python REGEX "/(backend|__pycache__)$" EXCLUDE)
install(FILES README.md DESTINATION share/jcbsim)

# What `jcbsim new --sources` copies: the firmware's folders, and a CMakeLists.txt made from the
# images' own lists. In the build folder the folders are links.
set(sources_dir "${PROJECT_BINARY_DIR}/share/jcbsim/sources")
set(script "# The joint boards' and the supervisors' images. With --firmware they replace the shipped ones.
set(CMAKE_C_STANDARD 11)
include_directories(BEFORE .)\n")
get_directory_property(folders DIRECTORY controllers SUBDIRECTORIES)
foreach(folder "${PROJECT_SOURCE_DIR}/firmware_sil" "${PROJECT_SOURCE_DIR}/controllers" ${folders})
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "MODULE|SHARED")
      continue()
    endif()
    get_target_property(files ${target} SOURCES)
    list(TRANSFORM files PREPEND "${folder}/" REGEX "^[^/]")
    string(REPLACE "${PROJECT_SOURCE_DIR}/firmware_sil/" "" files "${files}")
    string(REPLACE "${PROJECT_SOURCE_DIR}/" "" files "${files}")
    list(JOIN files "\n  " files)
    string(APPEND script "\njcbsim_add_firmware(${target}\n  ${files})\n")
    get_target_property(macros ${target} COMPILE_OPTIONS)
    list(FILTER macros INCLUDE REGEX "^-DJCB_")
    list(JOIN macros " " macros)
    if(macros)
      string(APPEND script "target_compile_options(${target} PRIVATE ${macros})\n")
    endif()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT "${sources_dir}/CMakeLists.txt" CONTENT "${script}" @ONLY)
install(FILES "${sources_dir}/CMakeLists.txt" DESTINATION share/jcbsim/sources)
foreach(folder firmware_sil/jcb firmware_sil/port controllers)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${sources_dir}/${name}" SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION share/jcbsim/sources PATTERN CMakeLists.txt EXCLUDE)
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME "jcbsim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)
