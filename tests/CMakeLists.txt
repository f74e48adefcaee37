option(RACEWAY_REAL_CLIENTS "Add the tests that need the real clients of real/clients.txt" OFF)

pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c)
add_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE unit)
target_compile_definitions(unit_tests PRIVATE TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE raceway_server PkgConfig::CUNIT)

list(FILTER unit_sources EXCLUDE REGEX "/support/")
foreach(source IN LISTS unit_sources)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  add_test(NAME ${name} COMMAND unit_tests ${source})
  set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 600)
endforeach()

add_subdirectory(controllers)
add_subdirectory(fuzz)
add_subdirectory(soak)

# The system's interpreter first, since that is where the distribution's pytest goes.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)

function(add_pytest_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/test_*.py)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "\\.py$" "" name ${source})
    add_test(NAME ${name} COMMAND ${ARGN} ${PYTHON} -B -m pytest -q ${source}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 900
                         ENVIRONMENT RACEWAY_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endfunction()

add_pytest_folder(e2e)
if(RACEWAY_REAL_CLIENTS)
  add_pytest_folder(real ${PROJECT_SOURCE_DIR}/scripts/offline)
endif()
