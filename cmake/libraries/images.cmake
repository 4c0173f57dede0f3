# Images. In pinhole's own build the codecs are linked statically where they can be, since every
# shared library adds to the time that the program takes to start.
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
pkg_check_modules(codecs REQUIRED libdeflate libjpeg libwebpdemux libwebp)
target_include_directories(pinhole_private SYSTEM INTERFACE
  ${STB_INCLUDE_DIR} ${codecs_INCLUDE_DIRS})
foreach(codec IN LISTS codecs_LIBRARIES)
  set(names ${codec})
  if(PROJECT_IS_TOP_LEVEL)
    list(PREPEND names lib${codec}.a)
  endif()
  find_library(${codec}_CODEC NAMES ${names} HINTS ${codecs_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(pinhole PRIVATE $<BUILD_INTERFACE:${${codec}_CODEC}>)
endforeach()
