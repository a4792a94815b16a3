# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

# Not lib/ARCH: applications name the plugin by its path, which should be the same everywhere.
install(TARGETS tidemark RUNTIME DESTINATION bin)
install(TARGETS tidemark-plugin tidemark-workload LIBRARY DESTINATION lib/tidemark RUNTIME DESTINATION lib/tidemark)
install(FILES ${PROJECT_BINARY_DIR}/tidemark-reporter.jar DESTINATION lib/tidemark OPTIONAL)
install(DIRECTORY alerts examples DESTINATION share/tidemark)
file(GLOB dashboards CONFIGURE_DEPENDS dashboards/*.json)
install(FILES ${dashboards} DESTINATION share/tidemark/dashboards)
install(DIRECTORY docs DESTINATION share/doc/tidemark)
install(FILES README.md LICENSE DESTINATION share/doc/tidemark)

# The service belongs to the package alone, since its paths are fixed.
set(debian ${PROJECT_SOURCE_DIR}/deploy/debian)
install(FILES ${debian}/tidemark.service DESTINATION lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES ${debian}/tidemark.toml DESTINATION /etc/tidemark COMPONENT service EXCLUDE_FROM_ALL)
install(FILES ${debian}/environment DESTINATION /etc/tidemark PERMISSIONS OWNER_READ OWNER_WRITE
        COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "Tidemark maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Prometheus exporter for Apache Kafka")
set(CPACK_PACKAGE_DESCRIPTION "Consumer lag, topic and producer metrics, with alert rules and Grafana dashboards.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libsasl2-modules, libsasl2-modules-gssapi-mit")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${debian}/conffiles ${debian}/postinst ${debian}/prerm ${debian}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
