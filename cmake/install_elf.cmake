# The bundle, and the package files that are read from the installed libraries. The scripts run while installing.
foreach(variable libraries PROJECT_VERSION PROJECT_DESCRIPTION PROJECT_BINARY_DIR CMAKE_OBJDUMP CMAKE_STRIP
                 CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DOCDIR
                 OCHRE_BUNDLE OCHRE_PROGRAMS lib_from_bin)
  install(CODE "set(${variable} [[${${variable}}]])")
endforeach()
install(SCRIPT cmake/install/folders.cmake)
install(SCRIPT cmake/install/strip.cmake)

if(OCHRE_BUNDLE)
  add_library(ochre_vulkan_paths MODULE cmake/install/vulkan_paths.c)
  target_compile_definitions(ochre_vulkan_paths PRIVATE _GNU_SOURCE)
  target_link_libraries(ochre_vulkan_paths PRIVATE ${CMAKE_DL_LIBS})
  install(TARGETS ochre_vulkan_paths DESTINATION ${CMAKE_INSTALL_LIBDIR}/ochre)
  install(SCRIPT cmake/install/bundle.cmake)
endif()
install(SCRIPT cmake/install/describe.cmake)
