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

# Windows exports only what is marked. Elsewhere the C++ library's templates would be exported too.
function(ochre_limit_exports target)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_ochre_*)
  elseif(OCHRE_ELF)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

function(ochre_add_static_library name static_name)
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
endfunction()

# Makes the targets NAME and, for ELF, NAME_static from NAME_objects. Users know them as ochre::SHARED_NAME and
# ochre::STATIC_NAME.
function(ochre_add_libraries name shared_name static_name)
  add_library(${name} SHARED)
  add_library(ochre::${shared_name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE ${name}_objects)
  ochre_limit_exports(${name})
  # Until 1.0, a minor version may change the ABI.
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${shared_name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  ochre_set_search_path(${name} ${OCHRE_ORIGIN} ${ochre_dependency_folder})

  set(targets ${name})
  if(WIN32)
    # ochre.pdb and ochre.lib would be the command's names too.
    set_target_properties(${name} PROPERTIES PREFIX lib IMPORT_PREFIX lib)
  elseif(OCHRE_ELF)
    ochre_add_static_library(${name} ${static_name})
    list(APPEND targets ${name}_static)
  endif()
  foreach(target ${targets})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PUBLIC ${OCHRE_MATH_LIBRARY})
  endforeach()
endfunction()
