tickhall_test(ecs
  SOURCES changes_test.cpp entities_test.cpp model_test.cpp parallel_test.cpp queries_test.cpp reactive_test.cpp
          systems_test.cpp
  LINK tickhall_ecs tickhall_allocation_counter)

# Each mistake in mistakes.cpp must fail to compile, with one error, which names the fix.
function(tickhall_mistake name expected)
  if(MSVC)
    return()
  endif()
  add_test(NAME Mistakes.${name}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/shared/include
                   -DMISTAKE_${name} ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp)
  set_tests_properties(Mistakes.${name} PROPERTIES LABELS toolchain
                       PASS_REGULAR_EXPRESSION "static assertion failed[^\n]*${expected}"
                       FAIL_REGULAR_EXPRESSION "error: .*error: ")
endfunction()

tickhall_mistake(UNDECLARED_READ "add `const T` to this Query")
tickhall_mistake(UNDECLARED_WRITE "add T, without const")
tickhall_mistake(WRITE_THROUGH_CONST "const T& for const T")
tickhall_mistake(COMPONENT_AS_PARAMETER "reach a component through Query")
tickhall_mistake(REFERENCE_AS_TERM "without & or")
tickhall_mistake(VALUE_FOR_SPAN "for one entity at a time, use each")
tickhall_mistake(RETURNED_VALUE "a system returns void")
tickhall_mistake(CAPTURED_STATE "put the data in a singleton")

# Released programs have this one, so it only earns a warning.
if(NOT MSVC)
  add_test(NAME Mistakes.COPY_OF_WRITABLE
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -isystem ${PROJECT_SOURCE_DIR}/shared/include
                   -DMISTAKE_COPY_OF_WRITABLE ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp)
  set_tests_properties(Mistakes.COPY_OF_WRITABLE PROPERTIES LABELS toolchain
                       PASS_REGULAR_EXPRESSION "warning: [^\n]*writes to it are lost" FAIL_REGULAR_EXPRESSION "error: ")
endif()

# Without a mistake it compiles.
add_library(ecs_mistakes OBJECT mistakes.cpp)
tickhall_compile_options(ecs_mistakes)
target_link_libraries(ecs_mistakes PRIVATE tickhall_ecs)
