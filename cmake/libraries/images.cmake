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

# The HTML report's styles, controls and script, as strings in a header.
function(read_report_files variable)
  set(text "")
  foreach(name IN LISTS ARGN)
    set(path ${PROJECT_SOURCE_DIR}/src/diff/page/${name})
    file(READ ${path} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
read_report_files(report_style report.css)
read_report_files(report_controls controls.html)
read_report_files(report_script png.js changes.js loupe.js viewer.js review.js)
configure_file(src/diff/page/report_page.hpp.in report_page/report_page.hpp @ONLY)
set_property(SOURCE src/diff/html_report.cpp APPEND PROPERTY INCLUDE_DIRECTORIES
  ${PROJECT_BINARY_DIR}/report_page)
