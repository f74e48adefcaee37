# Small controllers for the tests of --controller. Each has one bug, unless its argument is "fixed".
foreach(name duplicate_child forgotten_child stale_cache)
  add_executable(${name} ${name}.c manager.c)
  target_link_libraries(${name} PRIVATE client_common)
endforeach()
