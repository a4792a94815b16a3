# Builds under a sanitizer, with Clang. They are run for minutes, so they are compiled for a quick build.
set(TIDEMARK_SANITIZER "" CACHE STRING "asan (AddressSanitizer and UBSan, with the fuzzer), tsan, or nothing")

if(TIDEMARK_SANITIZER STREQUAL "asan")
  set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(TIDEMARK_SANITIZER STREQUAL "tsan")
  set(sanitize -fsanitize=thread)
elseif(TIDEMARK_SANITIZER)
  message(FATAL_ERROR "TIDEMARK_SANITIZER is asan or tsan")
endif()

if(TIDEMARK_SANITIZER)
  add_compile_options(${sanitize} -O0 -gline-tables-only)
  add_link_options(${sanitize})
endif()
