find_package(assimp QUIET)
find_package(tinyobjloader QUIET)
if(NOT assimp_FOUND OR NOT tinyobjloader_FOUND)
  message(STATUS "bench/models needs Assimp and tinyobjloader: skipped")
  return()
endif()
add_executable(bench_models main.cpp write_model.cpp)
target_link_libraries(bench_models PRIVATE pinhole pinhole_private assimp::assimp
  tinyobjloader::tinyobjloader)
