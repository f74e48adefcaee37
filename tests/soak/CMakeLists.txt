add_executable(soak main.c crowd.c kinds.c line.c)
target_link_libraries(soak PRIVATE raceway_server)

add_test(NAME soak/reused COMMAND raceway run -- $<TARGET_FILE:soak> 15000 300 20)
add_test(NAME soak/fresh COMMAND raceway run -- $<TARGET_FILE:soak> 5000 30 2 fresh)
set_tests_properties(soak/reused soak/fresh PROPERTIES LABELS soak TIMEOUT 300)
