# What differs between systems. Sources in a folder named posix/ or windows/ are built for that system alone.
if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "Ochre uses the vector types of GCC and Clang. With Visual Studio, choose clang-cl: -T ClangCL")
endif()

if(WIN32)
  set(OCHRE_SYSTEM windows)
  set(OCHRE_OTHER_SYSTEM posix)
  set(OCHRE_MATH_LIBRARY "")
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX _USE_MATH_DEFINES
    _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  set(OCHRE_SYSTEM posix)
  set(OCHRE_OTHER_SYSTEM windows)
  set(OCHRE_MATH_LIBRARY m)
  add_compile_definitions(_XOPEN_SOURCE=700)
endif()

if(MINGW)
  # C99's printf, and no DLL of the compiler's to ship.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_link_options(-static)
endif()

# OCHRE_ORIGIN stands for a library's own folder in its search path.
if(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE)
  set(OCHRE_ORIGIN @loader_path)
else()
  set(OCHRE_ORIGIN $ORIGIN)
endif()

# The static libraries, the pkg-config files and the bundle need the tools of ELF.
if(WIN32 OR APPLE)
  set(OCHRE_ELF OFF)
else()
  set(OCHRE_ELF ON)
endif()
