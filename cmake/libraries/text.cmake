# Text. The font is part of the library, and is held to a checksum: another version of it would
# change the pixels of every label.
find_file(PINHOLE_FONT DejaVuSans.ttf
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF
  DOC "DejaVuSans.ttf 2.37, from Debian's fonts-dejavu-core" REQUIRED)
file(SHA256 ${PINHOLE_FONT} font_checksum)
if(NOT font_checksum STREQUAL "abdc775b21b1bc470d50c97e790d276f2054b7504e56e5bd3e64f48d68582322")
  message(FATAL_ERROR "${PINHOLE_FONT} is not the DejaVuSans.ttf of Debian 12's fonts-dejavu-core "
    "2.37-6. Name a copy of that file with -DPINHOLE_FONT=PATH.")
endif()
set_source_files_properties(src/text/font.cpp PROPERTIES
  COMPILE_DEFINITIONS "PINHOLE_FONT=\"${PINHOLE_FONT}\"" OBJECT_DEPENDS ${PINHOLE_FONT})
