cmake_minimum_required(VERSION 3.25)
project(tidemark VERSION 0.1.0 LANGUAGES C CXX)

option(TIDEMARK_TESTS "Build the tests" OFF)
option(TIDEMARK_WERROR "Treat compiler warnings as errors" OFF)

# Most of a file's compile time goes on headers and templates that its neighbours use too.
option(CMAKE_UNITY_BUILD "Compile each folder's files together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TIDEMARK_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# -g1 gives backtraces; full debug information doubles the time that Asio and Beast take to compile.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -g1)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers -fstack-protector-strong)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/folder.cmake)
add_subdirectory(exporter)
include(cmake/install.cmake)
if(TIDEMARK_TESTS)
  add_subdirectory(tests)
endif()
