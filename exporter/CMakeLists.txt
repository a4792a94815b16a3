add_compile_definitions(TIDEMARK_VERSION="${PROJECT_VERSION}")

tidemark_folder(model PUBLIC fmt::fmt)
tidemark_folder(wire USES model)
tidemark_folder(auth PRIVATE fmt::fmt OpenSSL::SSL PkgConfig::sasl)
tidemark_folder(broker USES wire auth PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
tidemark_folder(rdkafka USES model auth PUBLIC PkgConfig::rdkafka PRIVATE spdlog::spdlog)
tidemark_folder(collect USES broker rdkafka PRIVATE PkgConfig::re2 spdlog::spdlog)
tidemark_folder(clients USES model PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
