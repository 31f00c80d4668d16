# Writes the CMake package and the pkg-config files. A static library needs what its shared twin loads, from the same
# folders, so both are read from the installed file. Users then need no dependency's headers or package.
cmake_policy(VERSION 3.25)
file(RELATIVE_PATH include_from_lib ${lib_folder} ${include_folder})

# The values of one tag of a library's dynamic section.
function(read_tag file tag out)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "${tag} +[^\n]+" values "${headers}")
  list(TRANSFORM values REPLACE "${tag} +" "")
  set(${out} "${values}" PARENT_SCOPE)
endfunction()

function(read_libraries file out)
  read_tag(${file} NEEDED names)
  list(FILTER names EXCLUDE REGEX "^(libochre|libc\\.|libm\\.|libgcc|ld-linux)")
  list(TRANSFORM names PREPEND -l: OUTPUT_VARIABLE ${out})
  return(PROPAGATE ${out})
endfunction()

function(install_module module requires libs)
  list(JOIN libs " " libs)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module.pc.in ${scratch}/${module}.pc @ONLY)
  file(INSTALL ${scratch}/${module}.pc DESTINATION ${lib_folder}/pkgconfig)
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Programs search these folders too: a C++ one would otherwise load the system's libstdc++, which may be too old.
read_tag(${ochre_file} "R(UN)?PATH" folders)
string(REPLACE "$ORIGIN" "\${libdir}" folders "${folders}")
string(REPLACE ":" ";" folders "${folders}")
foreach(folder ${folders})
  list(APPEND search_flags -L${folder} -Wl,-rpath,${folder})
endforeach()

read_libraries(${ochre_file} core_libraries)
install_module(ochre "" "${search_flags};-lochre;-lm")
install_module(ochre-static "" "${search_flags};-l:libochre.a;${core_libraries};-lm;-pthread")

if(ochre_app IN_LIST libraries)
  read_libraries(${ochre_app_file} app_libraries)
  install_module(ochre-app "ochre = ${PROJECT_VERSION}" -lochre_app)
  install_module(ochre-app-static "ochre-static = ${PROJECT_VERSION}" "-l:libochre_app.a;${app_libraries}")
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/ochre-config.cmake.in ${scratch}/ochre-config.cmake @ONLY)
file(INSTALL ${scratch}/ochre-config.cmake DESTINATION ${lib_folder}/cmake/ochre)
