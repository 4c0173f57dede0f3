# Models. None is linked, since each would slow every start.
find_package(FastFloat REQUIRED)
target_link_libraries(pinhole_private INTERFACE FastFloat::fast_float)

find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
target_include_directories(pinhole SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
# It only parses JSON, and takes several times as long to compile at -O3.
set_property(SOURCE src/io/models/gltf_library.cpp APPEND PROPERTY COMPILE_OPTIONS -O1 -w)
