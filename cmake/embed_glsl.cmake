# A script: writes FILES, and a hash of them all, to OUTPUT as C.
foreach(name ${FILES})
  file(READ ${name} hex HEX)
  string(SHA256 stamp "${stamp}${name}${hex}")
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND table "    {\"${name}\", (const char[]){${bytes}0}},\n")
endforeach()
string(SUBSTRING ${stamp} 0 16 stamp)
file(WRITE ${OUTPUT} "#include \"shading/glsl.h\"\nconst uint64_t glsl_stamp = 0x${stamp}u;\n"
  "#if OCHRE_SHADERC\nconst glsl_file glsl_files[] = {\n${table}    {0}};\n#endif\n")
