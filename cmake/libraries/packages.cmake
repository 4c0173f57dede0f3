# 3MF and AMF. Every shared library adds to the time that the program takes to start, so pugixml
# is linked statically in pinhole's own build, and the others are loaded on first use.

# Tells `source` the name to load the library by, as PINHOLE_<LIBRARY>_SONAME.
function(load_on_first_use library header source)
  string(TOUPPER ${library} name)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${name}_LIBRARY} OUTPUT_VARIABLE headers
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "lib${library}\\.so\\.([0-9]+)" soname "${headers}")
  set(${library}_abi ${CMAKE_MATCH_1} PARENT_SCOPE)
  set_property(SOURCE ${source} APPEND PROPERTY
    COMPILE_DEFINITIONS PINHOLE_${name}_SONAME="${soname}")
  target_include_directories(pinhole_private SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
endfunction()

if(PROJECT_IS_TOP_LEVEL)
  set(pugixml_names libpugixml.a pugixml)
else()
  set(pugixml_names pugixml)
endif()
find_path(PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
find_library(PUGIXML_LIBRARY NAMES ${pugixml_names} REQUIRED)
# Not minizip, which has a static library: Debian's misreads the ZIP64 files of lib3mf and slicers.
load_on_first_use(zip zip.h src/io/models/package/zip_archive.cpp)
target_include_directories(pinhole SYSTEM PRIVATE ${PUGIXML_INCLUDE_DIR})
target_link_libraries(pinhole PRIVATE $<BUILD_INTERFACE:${PUGIXML_LIBRARY}> ${CMAKE_DL_LIBS})

if(PINHOLE_ASSIMP)
  load_on_first_use(assimp assimp/cimport.h src/io/models/assimp/import.cpp)
  target_compile_definitions(pinhole_private INTERFACE PINHOLE_ASSIMP)
endif()
