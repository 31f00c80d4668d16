# Installs what Ochre loads from the conda environment OCHRE_BUNDLE into lib/ochre, and the licences of all of it.
# The files come from conda's cache of packages: their copies in the environment have its path written into them.
cmake_policy(VERSION 3.25)
file(REAL_PATH ${OCHRE_BUNDLE} environment)
set(bundle_folder ${lib_folder}/ochre)
set(driver libvulkan_lvp.so)
set(layer libVkLayer_khronos_validation.so)

# Sets `record` to conda's JSON for the package that holds a file of the environment, and `cache` to its unpacked folder.
function(find_owner path)
  execute_process(COMMAND grep -rlF "\"${path}\"" ${environment}/conda-meta
    OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${file} record)
  string(JSON cache GET "${record}" extracted_package_dir)
  if(NOT EXISTS ${cache}/${path})
    message(FATAL_ERROR "conda's cache no longer holds ${cache}: remove ${OCHRE_BUNDLE}, and run make again")
  endif()
  return(PROPAGATE record cache)
endfunction()

# Installs the licence of the package that holds a file, and adds the package to `packages`.
function(install_licence path)
  # conda-forge keeps FreeType's licence with its headers.
  string(REGEX REPLACE "^lib/libfreetype.*" "include/freetype2/ft2build.h" path ${path})
  find_owner(${path})
  foreach(key name version build license)
    string(JSON ${key} GET "${record}" ${key})
  endforeach()
  file(GLOB texts ${cache}/info/licenses/* ${cache}/share/licenses/*)
  if(NOT texts)
    message(FATAL_ERROR "The package ${name} has no licence to install with ${path}")
  endif()
  file(INSTALL ${texts} DESTINATION ${doc_folder}/licenses/${name} MESSAGE_NEVER)
  list(APPEND packages "${name} ${version} ${build}: ${license}\n")
  return(PROPAGATE packages CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Sets `needed` to the libraries of the environment that these files load.
function(list_needed)
  execute_process(COMMAND ldd ${ARGN} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "=> /[^\n]* \\(0x" lines "${listing}")
  foreach(line ${lines})
    string(REGEX REPLACE "=> (.*) \\(0x" "\\1" path ${line})
    cmake_path(GET path FILENAME name)
    file(REAL_PATH ${path} path)
    cmake_path(IS_PREFIX environment ${path} is_ours)
    if(is_ours)
      list(APPEND needed ${name})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES needed)
  return(PROPAGATE needed)
endfunction()

function(patch)
  execute_process(COMMAND ${environment}/bin/patchelf ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The loader then finds the library beside itself.
function(install_manifest pattern library name)
  file(GLOB source ${environment}/share/vulkan/${pattern})
  file(READ ${source} text)
  string(REGEX REPLACE "\"[^\"]*${library}\"" "\"./${library}\"" text "${text}")
  file(WRITE ${scratch}/${name} "${text}")
  file(INSTALL ${scratch}/${name} DESTINATION ${bundle_folder})
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

set(needed ${driver} ${layer})
list(TRANSFORM libraries REPLACE ".+" "${PROJECT_BINARY_DIR}/lib/lib\\0.so" OUTPUT_VARIABLE built)
list_needed(${built} ${environment}/lib/${driver} ${environment}/lib/${layer})
foreach(name ${needed})
  file(REAL_PATH ${environment}/lib/${name} path)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${environment})
  find_owner(${path})
  file(INSTALL ${cache}/${path} RENAME ${name} DESTINATION ${bundle_folder})
  install_licence(${path})
endforeach()

# Their code is compiled into the library.
install_licence(include/vma/vk_mem_alloc.h)
install_licence(include/vulkan/vulkan_core.h)
list(REMOVE_DUPLICATES packages)
list(SORT packages)
file(WRITE ${scratch}/packages.txt "Ochre comes with parts of these conda-forge packages, whose recipes name their "
  "source code.\nThe Vulkan loader is changed to load libochre_vulkan_paths.so.\n\n" ${packages})
file(INSTALL ${scratch}/packages.txt DESTINATION ${doc_folder}/licenses)

install_manifest(icd.d/lvp_icd*.json ${driver} driver.json)
install_manifest(explicit_layer.d/VkLayer_khronos_validation.json ${layer} validation.json)
patch(--add-needed libochre_vulkan_paths.so $ENV{DESTDIR}${bundle_folder}/libvulkan.so.1)
foreach(name ${libraries})
  patch(--set-rpath $ORIGIN:$ORIGIN/ochre ${${name}_file})
endforeach()
