# Takes libraries and their licences from the conda environment OCHRE_BUNDLE. The files come from conda's cache of
# packages: their copies in the environment have its path written into them. It writes to `doc_folder` and `scratch`.
file(REAL_PATH ${OCHRE_BUNDLE} environment)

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

function(private_name name out)
  string(REPLACE ".so" "-ochre.so" ${out} ${name})
  return(PROPAGATE ${out})
endfunction()

# After the last install_licence. `changes` says what was done to the libraries.
function(install_package_list changes)
  # Their code is compiled into the library.
  install_licence(include/vma/vk_mem_alloc.h)
  install_licence(include/vulkan/vulkan_core.h)
  list(REMOVE_DUPLICATES packages)
  list(SORT packages)
  file(WRITE ${scratch}/packages.txt "Ochre comes with parts of these conda-forge packages, whose recipes name their "
    "source code.\n${changes}\n\n" ${packages})
  file(INSTALL ${scratch}/packages.txt DESTINATION ${doc_folder}/licenses)
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
