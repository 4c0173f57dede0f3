# Each folder is one benchmark and finds its own peers.
include_directories(. ${PROJECT_SOURCE_DIR}/tests)
file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark IN LISTS benchmarks)
  cmake_path(GET benchmark PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
