set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# To clang-cl, -Wall means every warning that there is.
if(MSVC)
  add_compile_options(/clang:-fno-math-errno /W4)
else()
  add_compile_options(-fno-math-errno -Wall -Wextra)
endif()
add_compile_options(-Wvla -Wformat=2 -Wundef -Wno-missing-field-initializers
  $<IF:$<C_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
  "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wconversion;-Wno-sign-conversion;-Wstrict-prototypes;-Wmissing-prototypes>")

# mingw-w64's isfinite and isnan draw this warning for every double.
if(MINGW)
  add_compile_options(-Wno-float-conversion)
endif()

if(OCHRE_WERROR)
  add_compile_options(-Werror)
endif()

if(OCHRE_SANITIZE)
  add_compile_options(-fsanitize=${OCHRE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${OCHRE_SANITIZE})
endif()
