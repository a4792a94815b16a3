# Only build/asan can link the fuzzer. Other builds define it too, for the lint to read.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer EXCLUDE_FROM_ALL ${fuzz_sources})
set_target_properties(fuzzer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(fuzzer PRIVATE ..)
target_link_libraries(fuzzer PRIVATE tidemark_clients tidemark_metrics tidemark_wire)

if(TIDEMARK_SANITIZER STREQUAL "asan")
  target_compile_options(fuzzer PRIVATE -fsanitize=fuzzer -gline-tables-only)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  foreach(folder clients metrics model wire)
    target_compile_options(tidemark_${folder} PRIVATE -fsanitize=fuzzer-no-link -O1)
  endforeach()
endif()
