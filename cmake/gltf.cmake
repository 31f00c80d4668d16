# The libraries behind src/formats/gltf.
option(OCHRE_DRACO "Read Draco-compressed meshes" ON)
option(OCHRE_ZIP "Read models from ZIP files" ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
target_link_libraries(ochre_objects PUBLIC PkgConfig::jansson)
target_compile_definitions(ochre_objects PUBLIC
  OCHRE_DRACO=$<BOOL:${OCHRE_DRACO}>
  OCHRE_ZIP=$<BOOL:${OCHRE_ZIP}>)

if(OCHRE_DRACO)
  find_package(draco 1.5 REQUIRED)
  target_link_libraries(ochre_objects PUBLIC draco::draco)
endif()

if(OCHRE_ZIP)
  pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
  target_link_libraries(ochre_objects PUBLIC PkgConfig::libzip)
endif()
