# CMake's --strip passes over static libraries, whose debug information is large and names the builder's folders.
if(CMAKE_INSTALL_DO_STRIP)
  foreach(name ${libraries})
    execute_process(COMMAND ${CMAKE_STRIP} --strip-debug $ENV{DESTDIR}${lib_folder}/lib${name}.a COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()
