cmake_minimum_required(VERSION 3.18)
project(raceway VERSION 0.3.0 LANGUAGES C
  DESCRIPTION "make a race in a cloud API happen on every run")

option(RACEWAY_EXAMPLES "Build the example clients (needs libcurl)" OFF)
option(RACEWAY_TESTS "Build those and the tests (needs CUnit and pytest)" OFF)
option(RACEWAY_WERROR "Treat warnings as errors" OFF)
option(RACEWAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE RACEWAY_VERSION="${PROJECT_VERSION}")
if(RACEWAY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Link-time optimisation makes each link as slow as a whole build, and the tests have many programs.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT RACEWAY_TESTS)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()
add_compile_options(-fno-plt)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET
  libevent_core libevent_extra jansson>=2.14 openssl>=3 yaml-0.1 libpcre2-8 libseccomp expat)
include(cmake/llhttp.cmake)
include(cmake/scenarios.cmake)
include(cmake/embed.cmake)

# From here on the code is the project's own. Designated initializers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${RACEWAY_WERROR}>:-Werror>)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS server/*.c)
list(FILTER server_sources EXCLUDE REGEX "/server/cli/main\\.c$")
add_library(raceway_server STATIC ${server_sources} ${builtin_scenarios_source} ${embedded_sources})
target_include_directories(raceway_server PUBLIC server)
target_link_libraries(raceway_server PUBLIC PkgConfig::SERVER_LIBRARIES llhttp m)

# Link-time optimisation would lose the labels of this file's assembly.
set_source_files_properties(server/cli/supervisor/fast_forward/vdso.c PROPERTIES COMPILE_OPTIONS -fno-lto)

add_executable(raceway server/cli/main.c)
target_link_libraries(raceway PRIVATE raceway_server)

if(RACEWAY_EXAMPLES OR RACEWAY_TESTS)
  add_subdirectory(clients)
endif()
if(RACEWAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
include(cmake/package.cmake)
