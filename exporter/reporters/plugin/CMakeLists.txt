# C, and linked to nothing but glibc, so that it loads into any host.
add_library(tidemark-plugin MODULE client.c hooks.c host.c plugin.c post.c report.c sender.c tally.c)
set_target_properties(tidemark-plugin PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_compile_definitions(tidemark-plugin PRIVATE _GNU_SOURCE)
target_include_directories(tidemark-plugin SYSTEM PRIVATE ${rdkafka_INCLUDEDIR})
# librdkafka sets the hooks' parameters.
set_source_files_properties(hooks.c plugin.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
# librdkafka unloads a plugin with its configuration, while the thread may still run: hence nodelete.
# Before glibc 2.34, the thread and loader functions are in libraries of their own.
target_link_options(tidemark-plugin PRIVATE LINKER:-z,nodelete LINKER:-z,defs LINKER:--no-as-needed)
target_link_libraries(tidemark-plugin PRIVATE -l:libpthread.so.0 -l:libdl.so.2)
