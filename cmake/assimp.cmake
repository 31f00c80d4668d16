# The library behind src/formats/assimp.
option(OCHRE_ASSIMP "Read OBJ, STL, PLY, FBX, DAE and 3MF models" ON)
target_compile_definitions(ochre_objects PUBLIC OCHRE_ASSIMP=$<BOOL:${OCHRE_ASSIMP}>)

if(OCHRE_ASSIMP)
  find_package(assimp 6 REQUIRED)
  target_link_libraries(ochre_objects PUBLIC assimp::assimp)
  # conda-forge's assimp needs the C++ runtime that lies beside it, and the compiler's own may be older.
  get_target_property(assimp_file assimp::assimp LOCATION)
  cmake_path(REPLACE_FILENAME assimp_file libstdc++.so.6 OUTPUT_VARIABLE assimp_runtime)
  if(EXISTS ${assimp_runtime})
    target_link_libraries(ochre_objects PUBLIC ${assimp_runtime})
  endif()
else()
  file(GLOB readers src/formats/assimp/*)
  set_source_files_properties(${readers} PROPERTIES HEADER_FILE_ONLY ON)
endif()

if(NOT OCHRE_ZIP)
  file(GLOB readers src/formats/assimp/package*)
  set_source_files_properties(${readers} PROPERTIES HEADER_FILE_ONLY ON)
endif()
