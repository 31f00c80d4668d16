# The libraries behind src/formats/image.
option(OCHRE_WEBP "Read and write WebP images" ON)
option(OCHRE_AVIF "Read AVIF images" ON)
option(OCHRE_OPENEXR "Read and write OpenEXR images" ON)

find_package(PNG 1.6 REQUIRED)
find_package(JPEG REQUIRED)
# JPEG_VERSION is that of the interface, and the original library has none of libjpeg-turbo's RGBA output.
find_file(jpeg_settings jconfig.h PATHS ${JPEG_INCLUDE_DIRS} PATH_SUFFIXES ${CMAKE_LIBRARY_ARCHITECTURE} REQUIRED
  NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
ochre_require_macro(${jpeg_settings} LIBJPEG_TURBO_VERSION_NUMBER 2001000 "libjpeg-turbo 2.1")
find_package(ZLIB REQUIRED)
find_package(libdeflate REQUIRED)
find_package(zstd REQUIRED)
target_link_libraries(ochre_objects PUBLIC PNG::PNG JPEG::JPEG ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:libdeflate::libdeflate_shared>,libdeflate::libdeflate_shared,libdeflate::libdeflate_static>
  $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)
target_compile_definitions(ochre_objects PUBLIC
  OCHRE_WEBP=$<BOOL:${OCHRE_WEBP}>
  OCHRE_AVIF=$<BOOL:${OCHRE_AVIF}>
  OCHRE_OPENEXR=$<BOOL:${OCHRE_OPENEXR}>)

if(OCHRE_WEBP)
  find_package(WebP REQUIRED)
  target_link_libraries(ochre_objects PUBLIC WebP::webp WebP::libwebpmux)
endif()

if(OCHRE_AVIF)
  find_package(libavif 1.2 REQUIRED)
  target_link_libraries(ochre_objects PUBLIC avif)
endif()

if(OCHRE_OPENEXR)
  find_package(OpenEXR 3.2 REQUIRED)
  target_link_libraries(ochre_objects PUBLIC OpenEXR::OpenEXRCore)
endif()
