# The libraries behind src/formats/image.
option(OCHRE_WEBP "Read and write WebP images" ON)
option(OCHRE_AVIF "Read AVIF images" ON)
option(OCHRE_OPENEXR "Read and write OpenEXR images" ON)

find_package(PNG 1.6 REQUIRED)
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(libdeflate REQUIRED)
find_package(zstd REQUIRED)
target_link_libraries(ochre_objects PUBLIC PNG::PNG JPEG::JPEG ZLIB::ZLIB libdeflate::libdeflate_shared
  zstd::libzstd_shared)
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
