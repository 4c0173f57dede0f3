# Libraries that read model files. None is linked, since each would slow every start.
find_package(FastFloat REQUIRED)
target_link_libraries(pinhole_private INTERFACE FastFloat::fast_float)

find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
target_include_directories(pinhole SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
# It only parses JSON, and takes several times as long to compile at -O3.
set_property(SOURCE src/io/models/gltf_library.cpp APPEND PROPERTY COMPILE_OPTIONS -O1 -w)

if(PINHOLE_ASSIMP)
  # Loaded on first use, by the name that the linker would have recorded.
  find_package(assimp REQUIRED)
  target_include_directories(pinhole_private SYSTEM INTERFACE
    $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
  set_property(SOURCE src/io/models/assimp_library.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    PINHOLE_ASSIMP_SONAME="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
  target_compile_definitions(pinhole_private INTERFACE PINHOLE_ASSIMP)
  target_link_libraries(pinhole PRIVATE ${CMAKE_DL_LIBS})
endif()
