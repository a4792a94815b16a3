# Makes the library tidemark_NAME from exporter/NAME. Each folder has an include root of its own, so a file
# can include only the folders that its target USES.
function(tidemark_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;PUBLIC;PRIVATE")
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)

  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM folder_USES PREPEND tidemark_)
  add_library(tidemark_${name} STATIC ${sources})
  target_include_directories(tidemark_${name} PUBLIC ${root})
  target_link_libraries(tidemark_${name} PUBLIC ${folder_USES} ${folder_PUBLIC} PRIVATE ${folder_PRIVATE})
endfunction()
