# C, and linked to nothing but glibc, so that it loads into any host.
function(add_plugin name)
  add_library(${name} MODULE client.c hooks.c host.c plugin.c post.c report.c sender.c tally.c)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_include_directories(${name} SYSTEM PRIVATE ${rdkafka_INCLUDEDIR})
  # librdkafka unloads a plugin with its configuration, while the thread may still run: hence nodelete.
  # Before glibc 2.34, the thread and loader functions are in libraries of their own.
  target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:-z,defs LINKER:--no-as-needed)
  target_link_libraries(${name} PRIVATE -l:libpthread.so.0 -l:libdl.so.2)
endfunction()

# librdkafka sets the hooks' parameters.
set_source_files_properties(hooks.c plugin.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)

add_plugin(tidemark-plugin)

if(TIDEMARK_TESTS)
  add_plugin(tidemark-plugin-tsan)
  set_target_properties(tidemark-plugin-tsan PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(tidemark-plugin-tsan PRIVATE -fsanitize=thread)
  target_link_options(tidemark-plugin-tsan PRIVATE -fsanitize=thread)
endif()
