add_compile_definitions(TIDEMARK_VERSION="${PROJECT_VERSION}")

# Each has a large library to itself, and would slow down every change to its folder.
set_source_files_properties(broker/link.cpp config/file.cpp config/flags.cpp http/server.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

tidemark_folder(model PUBLIC fmt::fmt)
tidemark_folder(wire USES model)
tidemark_folder(auth PRIVATE CURL::libcurl fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::crypt
                             PkgConfig::krb5 PkgConfig::re2 PkgConfig::sasl Threads::Threads)
tidemark_folder(broker USES wire auth PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
tidemark_folder(rdkafka USES model auth PUBLIC PkgConfig::rdkafka PRIVATE PkgConfig::re2 spdlog::spdlog)
tidemark_folder(collect USES broker rdkafka PRIVATE PkgConfig::re2 spdlog::spdlog)
tidemark_folder(clients USES model PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
tidemark_folder(metrics USES model PRIVATE PkgConfig::isal PkgConfig::prometheus ZLIB::ZLIB)
tidemark_folder(views USES model PRIVATE nlohmann_json::nlohmann_json PkgConfig::md4c PkgConfig::re2)
file(GLOB runbooks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/runbooks/*.md)
tidemark_embed(tidemark_views ${CMAKE_CURRENT_SOURCE_DIR}/views/page.css ${runbooks})
tidemark_folder(http USES auth PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
tidemark_folder(config USES collect clients metrics PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::re2
                                                            PkgConfig::toml PkgConfig::yaml)
tidemark_folder(app USES config http views PUBLIC spdlog::spdlog PRIVATE nlohmann_json::nlohmann_json)

add_executable(tidemark app/main.cpp)
target_link_libraries(tidemark PRIVATE tidemark_app)

tidemark_folder(demo USES rdkafka)
add_executable(tidemark-workload demo/main.cpp)
target_link_libraries(tidemark-workload PRIVATE tidemark_demo)

add_subdirectory(reporters/java)
add_subdirectory(reporters/plugin)
