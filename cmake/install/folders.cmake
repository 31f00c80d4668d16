# Where the other scripts write. NAME_folder is the final place, and DESTDIR stands before it while installing.
cmake_policy(VERSION 3.25)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
foreach(name bin lib include doc)
  string(TOUPPER CMAKE_INSTALL_${name}DIR setting)
  cmake_path(ABSOLUTE_PATH ${setting} BASE_DIRECTORY ${prefix} OUTPUT_VARIABLE ${name}_folder)
endforeach()

foreach(name ${libraries})
  set(${name}_file $ENV{DESTDIR}${lib_folder}/lib${name}.so.${PROJECT_VERSION})
endforeach()

# Files are made here and then installed, so that they get their permissions and stand in the manifest.
set(scratch ${PROJECT_BINARY_DIR}/installing)
