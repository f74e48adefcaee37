pkg_check_modules(CLIENT_LIBRARIES REQUIRED IMPORTED_TARGET libcurl jansson)

file(GLOB common_sources CONFIGURE_DEPENDS common/*.c)
add_library(client_common STATIC ${common_sources})
target_include_directories(client_common PUBLIC .)
target_link_libraries(client_common PUBLIC PkgConfig::CLIENT_LIBRARIES)

# In each bug's folder, naive.c and fixed.c become clients/BUG/naive and clients/BUG/fixed, and
# share the folder's other sources.
file(GLOB naive_clients CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */naive.c)
foreach(naive IN LISTS naive_clients)
  get_filename_component(bug ${naive} DIRECTORY)
  file(GLOB shared_sources CONFIGURE_DEPENDS ${bug}/*.c)
  list(FILTER shared_sources EXCLUDE REGEX "/(naive|fixed)\\.c$")
  foreach(form naive fixed)
    add_executable(${bug}-${form} ${bug}/${form}.c ${shared_sources})
    target_link_libraries(${bug}-${form} PRIVATE client_common)
    set_target_properties(${bug}-${form} PROPERTIES OUTPUT_NAME ${form} RUNTIME_OUTPUT_DIRECTORY ${bug})
  endforeach()
endforeach()
