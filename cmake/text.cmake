# Fonts, and the one that is built in.
option(OCHRE_HARFBUZZ "Shape text with HarfBuzz" ON)
option(OCHRE_FRIBIDI "Order right-to-left text with FriBidi" ON)

find_package(Freetype 2.11 REQUIRED)
target_link_libraries(ochre_objects PUBLIC Freetype::Freetype)
target_compile_definitions(ochre_objects PUBLIC OCHRE_HARFBUZZ=$<BOOL:${OCHRE_HARFBUZZ}> OCHRE_FRIBIDI=$<BOOL:${OCHRE_FRIBIDI}>)

if(OCHRE_HARFBUZZ)
  find_package(harfbuzz REQUIRED)
  target_link_libraries(ochre_objects PUBLIC harfbuzz::harfbuzz)
endif()

if(OCHRE_FRIBIDI)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(fribidi REQUIRED IMPORTED_TARGET fribidi>=1.0)
  target_link_libraries(ochre_objects PUBLIC PkgConfig::fribidi)
endif()

find_file(OCHRE_FONT DejaVuSans.ttf REQUIRED DOC "The font to build in"
  PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF)
set(embedded ${PROJECT_BINARY_DIR}/generated/built_in_font.c)
if(${OCHRE_FONT} IS_NEWER_THAN ${embedded} OR NOT OCHRE_FONT STREQUAL OCHRE_FONT_EMBEDDED)
  file(READ ${OCHRE_FONT} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(WRITE ${embedded} "#include <stddef.h>\nconst unsigned char built_in_font[] = {${bytes}};\n"
    "const size_t built_in_font_size = sizeof built_in_font;\n")
  set(OCHRE_FONT_EMBEDDED ${OCHRE_FONT} CACHE INTERNAL "")
endif()
target_sources(ochre_objects PRIVATE ${embedded})
