find_package(cmocka REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support} $<TARGET_OBJECTS:ochre_objects>)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC ochre_objects cmocka::cmocka)
target_compile_definitions(test_support PUBLIC
  TEST_ASSETS="${PROJECT_SOURCE_DIR}/../shared/assets"
  TEST_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# Each tests/AREA/NAME.c is a program, run by CTest as AREA/NAME. A large one has more files in tests/AREA/NAME/.
file(GLOB tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.c)
list(FILTER tests EXCLUDE REGEX "^support/")
if(NOT OCHRE_PROGRAMS)
  list(FILTER tests EXCLUDE REGEX "^(app|cli)/")
endif()
foreach(source ${tests})
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" target test_${name})
  file(GLOB parts CONFIGURE_DEPENDS ${name}/*.c)
  add_executable(${target} ${source} ${parts})
  target_link_libraries(${target} PRIVATE test_support)
  if(name MATCHES "^app/")
    target_link_libraries(${target} PRIVATE ochre_app)
  endif()
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

target_sources(test_fuzz_mutations PRIVATE fuzz/libfuzzer/views.c)
