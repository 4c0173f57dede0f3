# Models. No shared library is linked, since each would slow every start.
find_package(FastFloat REQUIRED)
target_link_libraries(pinhole_private INTERFACE FastFloat::fast_float)

if(PROJECT_IS_TOP_LEVEL)
  set(draco_names libdraco.a draco)
else()
  set(draco_names draco)
endif()
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_library(DRACO_LIBRARY NAMES ${draco_names} REQUIRED)
target_include_directories(pinhole SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
target_link_libraries(pinhole PRIVATE $<BUILD_INTERFACE:${DRACO_LIBRARY}>)

# It is loaded when a file first needs it.
find_package(meshoptimizer REQUIRED)
target_include_directories(pinhole SYSTEM PRIVATE
  $<TARGET_PROPERTY:meshoptimizer::meshoptimizer,INTERFACE_INCLUDE_DIRECTORIES>)
set_property(SOURCE src/io/models/gltf/meshopt.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  PINHOLE_MESHOPT_SONAME="$<TARGET_SONAME_FILE_NAME:meshoptimizer::meshoptimizer>")
target_link_libraries(pinhole PRIVATE ${CMAKE_DL_LIBS})
