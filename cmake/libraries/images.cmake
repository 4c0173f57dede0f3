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
