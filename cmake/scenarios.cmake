# Writes the files of scenarios/ into a C table, and sets builtin_scenarios_source to its path.
file(GLOB scenario_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenario_files})

set(rows "")
foreach(path IN LISTS scenario_files)
  get_filename_component(name ${path} NAME_WLE)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND rows "    {\"${name}\", \"${escaped}\"},\n")
endforeach()

set(builtin_scenarios_source ${PROJECT_BINARY_DIR}/builtin_scenarios.c)
file(CONFIGURE OUTPUT ${builtin_scenarios_source} @ONLY CONTENT
  "#include \"scenario/builtin.h\"\n\nconst struct builtin_scenario builtin_scenarios[] = {\n@rows@    {0},\n};\n")
