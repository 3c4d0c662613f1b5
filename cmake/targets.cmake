# How this project's own libraries and programs are declared.
#
# Each layer (shared, server, client, testkit) has public headers in LAYER/include and private ones beside their
# sources. A target's include path holds its own layer and shared, so server and client cannot include each other.

if(TICKHALL_SANITIZE)
  add_compile_options(-fsanitize=${TICKHALL_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TICKHALL_SANITIZE})
endif()

function(tickhall_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  # Boost 1.74 has coroutines that do not compile with today's standard libraries.
  target_compile_definitions(${target} PRIVATE BOOST_ASIO_DISABLE_CO_AWAIT)
  if(WIN32)
    # Asio waits for a socket to be readable only with select, so completion ports would add a thread and nothing else.
    target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN BOOST_ASIO_DISABLE_IOCP)
  endif()
  if(MSVC)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_compile_options(${target} PRIVATE /W3 /bigobj /utf-8 /wd4068 /wd5030)
    return()
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                         -ffp-contract=off $<$<BOOL:${TICKHALL_WARNINGS_AS_ERRORS}>:-Werror>)
  # GCC 12 reports these falsely inside std::string and std::vector when optimising.
  target_compile_options(${target} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-stringop-overflow>")
  # In a unity build, GCC takes each source file for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # Clang reports a deprecated call inside libstdc++ 12's own stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# For a target with hot loops. At -O2, GCC vectorises only those whose length it knows.
function(tickhall_vectorise target)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
endfunction()

# For a target that the tests spend less time in than its optimised, instrumented build would take.
function(tickhall_plain_when_sanitized target)
  if(TICKHALL_SANITIZE)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# For a target that mostly wraps large template libraries, where optimising harder only costs build time.
function(tickhall_outside_tick target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
  tickhall_plain_when_sanitized(${target})
endfunction()

function(tickhall_use_layer target)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX MATCH "^[^/]+" layer ${folder})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${layer}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/${layer} ${PROJECT_SOURCE_DIR}/shared)
endfunction()

# tickhall_library(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...]) makes tickhall_NAME.
function(tickhall_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(tickhall_${name} STATIC ${arg_SOURCES})
  tickhall_compile_options(tickhall_${name})
  tickhall_use_layer(tickhall_${name})
  target_link_libraries(tickhall_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(TICKHALL_BUILD_FUZZERS)
    target_compile_options(tickhall_${name} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  endif()
endfunction()

# tickhall_program(NAME SOURCES file... LINK target...) makes bin/tickhall-NAME.
function(tickhall_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(tickhall-${name} ${arg_SOURCES})
  tickhall_compile_options(tickhall-${name})
  tickhall_use_layer(tickhall-${name})
  target_link_libraries(tickhall-${name} PRIVATE ${arg_LINK})
endfunction()
