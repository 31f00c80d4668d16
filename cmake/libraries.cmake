# The shared and static libraries, which define no global name that lacks the prefix ochre_.
include(GNUInstallDirs)

# Gives a target one search path for the build folder and the installation. To change it when installing, CMake would pad
# the first with an empty entry, and programs would then take libraries from whichever folder they were run in.
function(ochre_set_search_path target)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${ARGN}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# CMake's link path leaves out folders inside the project, such as .deps.
cmake_path(GET Vulkan_LIBRARY PARENT_PATH ochre_dependency_folder)
list(REMOVE_ITEM ochre_dependency_folder ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})

# Makes the targets NAME and NAME_static from NAME_objects. Users know them as ochre::SHARED_NAME and ochre::STATIC_NAME.
function(ochre_add_libraries name shared_name static_name)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  add_library(${name} SHARED)
  add_library(ochre::${shared_name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE ${name}_objects)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports})
  # Until 1.0, a minor version may change the ABI.
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${shared_name} LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  ochre_set_search_path(${name} $ORIGIN ${ochre_dependency_folder})

  # Names that several files share can become local only once those files are one. The groups of C++ templates go too,
  # or the linker would drop our local copy of one in favour of the user's.
  set(merged ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:${name}_objects>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=ochre_* --remove-section=.group ${merged}
    DEPENDS ${name}_objects $<TARGET_OBJECTS:${name}_objects>
    COMMENT "Merging ${name}.o" COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${name}_static STATIC ${merged})
  add_library(ochre::${static_name} ALIAS ${name}_static)
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
  target_link_libraries(${name}_static INTERFACE
    $<BUILD_INTERFACE:$<LINK_ONLY:${name}_objects>> "$<BUILD_INTERFACE:${cxx_runtime}>")
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${static_name} OUTPUT_NAME ${name} LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

  foreach(target ${name} ${name}_static)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PUBLIC m)
  endforeach()
endfunction()
