# What the exporter needs to run under a sanitizer. Other builds define this too, for the lint to read.
add_library(leak_check OBJECT EXCLUDE_FROM_ALL hosts/leak_check.c)
target_link_options(leak_check INTERFACE LINKER:--wrap=_Exit)

if(TIDEMARK_SANITIZER)
  # LeakSanitizer must know of librdkafka's threads too, or it would not look at their stacks.
  target_sources(tidemark PRIVATE hosts/c11_threads.c)
endif()
if(TIDEMARK_SANITIZER STREQUAL "asan")
  target_link_libraries(tidemark PRIVATE leak_check)
endif()
