# 3MF and AMF. Every shared library adds to the time that the program takes to start, so pugixml
# is linked statically in pinhole's own build, and the others are loaded on first use.
if(PROJECT_IS_TOP_LEVEL)
  set(pugixml_names libpugixml.a pugixml)
else()
  set(pugixml_names pugixml)
endif()
find_path(PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
find_library(PUGIXML_LIBRARY NAMES ${pugixml_names} REQUIRED)
# Not minizip, which has a static library: Debian's misreads the ZIP64 files of lib3mf and slicers.
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${ZIP_LIBRARY} OUTPUT_VARIABLE zip_headers
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "libzip\\.so\\.[0-9]+" zip_soname "${zip_headers}")
set_property(SOURCE src/io/models/package/zip_archive.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS PINHOLE_ZIP_SONAME="${zip_soname}")
target_include_directories(pinhole SYSTEM PRIVATE ${PUGIXML_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
target_link_libraries(pinhole PRIVATE $<BUILD_INTERFACE:${PUGIXML_LIBRARY}> ${CMAKE_DL_LIBS})

if(PINHOLE_ASSIMP)
  find_package(assimp REQUIRED)
  target_include_directories(pinhole_private SYSTEM INTERFACE
    $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
  set_property(SOURCE src/io/models/assimp/import.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    PINHOLE_ASSIMP_SONAME="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
  target_compile_definitions(pinhole_private INTERFACE PINHOLE_ASSIMP)
endif()
