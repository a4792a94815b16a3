find_package(GTest REQUIRED)

# Tests spend their time waiting for Kafka, so they are compiled for a quick build.
add_compile_options(-O0 -g0)
add_compile_definitions(TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TIDEMARK_BUILD_DIR="${PROJECT_BINARY_DIR}")

set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC tidemark_rdkafka tidemark_wire GTest::gmock_main
                      nlohmann_json::nlohmann_json PkgConfig::re2 PRIVATE CURL::libcurl)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE test_support tidemark_app PkgConfig::prometheus ZLIB::ZLIB)

add_executable(plugin-host hosts/plugin_host.cpp)
target_link_libraries(plugin-host PRIVATE tidemark_rdkafka)

# Linking this puts a program that uses librdkafka under ThreadSanitizer.
add_library(thread_sanitizer OBJECT hosts/c11_threads.c)
target_compile_options(thread_sanitizer PUBLIC -fsanitize=thread -g1)
target_link_options(thread_sanitizer PUBLIC -fsanitize=thread)

add_executable(plugin-host-tsan hosts/plugin_host.cpp)
set_target_properties(plugin-host-tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(plugin-host-tsan PRIVATE tidemark_rdkafka thread_sanitizer)
add_dependencies(plugin-host-tsan tidemark-plugin-tsan)

include(hosts/sanitized.cmake)
add_subdirectory(fuzz)

add_executable(webhook hosts/webhook.cpp)
target_link_libraries(webhook PRIVATE tidemark_http fmt::fmt nlohmann_json::nlohmann_json)

add_library(unruly-system MODULE hosts/unruly_system.cpp)
set_target_properties(unruly-system PROPERTIES PREFIX "")

file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/*.cpp)
add_executable(e2e-tests ${e2e_sources})
target_link_libraries(e2e-tests PRIVATE test_support tidemark_broker tidemark_http tidemark_metrics)
add_dependencies(e2e-tests tidemark tidemark-plugin tidemark-reporter tidemark-workload plugin-host plugin-host-tsan webhook
                 unruly-system)

file(GLOB soak_sources CONFIGURE_DEPENDS soak/*.cpp)
add_executable(soak-tests ${soak_sources})
target_link_libraries(soak-tests PRIVATE test_support)
add_dependencies(soak-tests tidemark)

file(GLOB deploy_sources CONFIGURE_DEPENDS deploy/*.cpp)
add_executable(deploy-tests ${deploy_sources})
target_link_libraries(deploy-tests PRIVATE test_support)
add_dependencies(deploy-tests tidemark tidemark-plugin tidemark-reporter tidemark-workload)

add_executable(time-lag-bench bench/time_lag.cpp)
target_link_libraries(time-lag-bench PRIVATE test_support)
add_dependencies(time-lag-bench tidemark)

add_executable(plugin-bench bench/plugin.cpp)
target_compile_options(plugin-bench PRIVATE -O2)
target_link_libraries(plugin-bench PRIVATE test_support)
add_dependencies(plugin-bench tidemark tidemark-plugin)
