# The libraries that read and write files.

# Scenes.
find_package(nlohmann_json REQUIRED)
target_link_libraries(pinhole_private INTERFACE nlohmann_json::nlohmann_json)

# Images. In pinhole's own build libdeflate is linked statically
# where it can be, since every shared library adds to the time that the program takes to start.
if(PROJECT_IS_TOP_LEVEL)
  set(deflate_names libdeflate.a deflate)
else()
  set(deflate_names deflate)
endif()
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY NAMES ${deflate_names} REQUIRED)
target_include_directories(pinhole_private SYSTEM INTERFACE
  ${STB_INCLUDE_DIR} ${DEFLATE_INCLUDE_DIR})
target_link_libraries(pinhole PRIVATE $<BUILD_INTERFACE:${DEFLATE_LIBRARY}>)

# Models. None is linked, since each would slow every start.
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
