add_compile_definitions(TIDEMARK_VERSION="${PROJECT_VERSION}")

tidemark_folder(model PUBLIC fmt::fmt)
tidemark_folder(wire USES model)
tidemark_folder(auth PRIVATE fmt::fmt OpenSSL::SSL PkgConfig::sasl)
tidemark_folder(broker USES wire auth PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
