# Builds the pages and other texts under server/ into the program, and sets embedded_sources.
# server/cli/manual.roff becomes `const char embedded_cli_manual_roff[]`, which ends in a NUL.
set(embedded_patterns css html js roff yaml)
list(TRANSFORM embedded_patterns PREPEND server/*.)
file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/server
     ${embedded_patterns})

set(embedded_sources "")
foreach(path IN LISTS embedded_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS server/${path})
  string(MAKE_C_IDENTIFIER embedded_${path} symbol)
  file(READ server/${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(source ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "const char @symbol@[] = \"@escaped@\";\n")
  list(APPEND embedded_sources ${source})
endforeach()
