find_package(GTest REQUIRED)

# Tests spend their time waiting for Kafka, so they are compiled for a quick build.
add_compile_options(-O0 -g0)
add_compile_definitions(TIDEMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TIDEMARK_BUILD_DIR="${PROJECT_BINARY_DIR}")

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

add_executable(webhook hosts/webhook.cpp)
target_link_libraries(webhook PRIVATE tidemark_http fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/*.cpp)
add_executable(e2e-tests ${e2e_sources})
target_link_libraries(e2e-tests PRIVATE test_support tidemark_broker tidemark_http tidemark_metrics)
add_dependencies(e2e-tests tidemark tidemark-plugin tidemark-reporter tidemark-workload plugin-host webhook)

file(GLOB deploy_sources CONFIGURE_DEPENDS deploy/*.cpp)
add_executable(deploy-tests ${deploy_sources})
target_link_libraries(deploy-tests PRIVATE test_support)
add_dependencies(deploy-tests tidemark tidemark-plugin tidemark-reporter tidemark-workload)

add_executable(time-lag-bench bench/time_lag.cpp)
target_link_libraries(time-lag-bench PRIVATE test_support)
add_dependencies(time-lag-bench tidemark)
