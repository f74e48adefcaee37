file(GLOB target_sources CONFIGURE_DEPENDS targets/*.c)
add_library(fuzz_targets STATIC fuzz.c ${target_sources})
target_include_directories(fuzz_targets PUBLIC .)
target_link_libraries(fuzz_targets PUBLIC raceway_server)

add_executable(fuzz_corpus corpus.c)
target_link_libraries(fuzz_corpus PRIVATE fuzz_targets)
foreach(source IN LISTS target_sources)
  get_filename_component(name ${source} NAME_WLE)
  add_test(NAME fuzz/${name} COMMAND fuzz_corpus replay ${name} seeds/${name}.txt corpus/${name}.txt
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 120)
endforeach()

# Linking needs clang, and the flags of scripts/fuzz.
option(RACEWAY_FUZZ "Build the libFuzzer program" OFF)
add_library(fuzzer_hooks OBJECT fuzzer.c mutator.c)
target_link_libraries(fuzzer_hooks PUBLIC fuzz_targets)
if(RACEWAY_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_hooks -fsanitize=fuzzer)
endif()
