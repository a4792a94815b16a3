# Optional: without a JDK the jar is not a part of "all". Its target stays, for a JDK that is installed later.
find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  set(by_default ALL)
else()
  message(STATUS "tidemark-reporter.jar is left out: it needs a JDK 11 or later")
  set(Java_JAVAC_EXECUTABLE javac)
  set(Java_JAR_EXECUTABLE jar)
endif()

# kafka-api declares the part of kafka-clients that the reporter uses, as it is from 2.8 to 4.x, so that the build
# fetches nothing. It stays out of the jar.
file(GLOB sources CONFIGURE_DEPENDS tidemark/*.java kafka-api/*.java)
set(jar ${PROJECT_BINARY_DIR}/tidemark-reporter.jar)
add_custom_command(
  OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E rm -rf classes
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 11 -encoding UTF-8 -Xlint:all $<$<BOOL:${TIDEMARK_WERROR}>:-Werror>
          -d classes ${sources}
  COMMAND ${Java_JAR_EXECUTABLE} --create --file ${jar} -C classes tidemark
  DEPENDS ${sources}
  COMMENT "Building tidemark-reporter.jar"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(tidemark-reporter ${by_default} DEPENDS ${jar})
