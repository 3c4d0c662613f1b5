tickhall_test_program(parrot SOURCES parrot.cpp)
tickhall_test(platform SOURCES platform_test.cpp)
target_compile_definitions(platform_test PRIVATE TICKHALL_PARROT="$<TARGET_FILE:parrot>")
add_dependencies(platform_test parrot)
