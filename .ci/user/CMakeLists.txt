# A user's project. It fetches Ochre from OCHRE_URL if that is set, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.25)
project(user C)

if(OCHRE_URL)
  include(FetchContent)
  FetchContent_Declare(ochre GIT_REPOSITORY ${OCHRE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ochre)
else()
  find_package(ochre 0.1 REQUIRED)
  enable_language(CXX)
  foreach(library app app_static)
    add_executable(draw-${library} app.cpp)
    target_link_libraries(draw-${library} PRIVATE ochre::${library})
  endforeach()
endif()

foreach(library ochre static)
  add_executable(draw-${library} headless.c)
  target_link_libraries(draw-${library} PRIVATE ochre::${library})
endforeach()

add_executable(check check.c)
target_link_libraries(check PRIVATE ochre::ochre)
