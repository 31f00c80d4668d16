# For packages that do not tell CMake a useful version.

# Stops unless a header's macro is at least `least`. `wanted` says that to people.
function(ochre_require_macro header macro least wanted)
  file(STRINGS ${header} definition REGEX "^#define +${macro} +[0-9]+" LIMIT_COUNT 1)
  string(REGEX MATCH " ([0-9]+)" found "${definition}")
  if(NOT found OR CMAKE_MATCH_1 LESS least)
    message(FATAL_ERROR "Ochre needs ${wanted} or later, and ${header} is not of that")
  endif()
endfunction()
