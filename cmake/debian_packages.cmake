# The packages that scripts/package makes: pinhole and libpinhole-dev.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pinhole maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME pinhole)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Renders scenes and models to images and animations, and checks them against goldens.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS ffmpeg)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libpinhole-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static library, its headers and its CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  "libdeflate-dev, libdraco-dev, libglm-dev, libjpeg62-turbo-dev, libpugixml-dev, libsleef-dev, \
libtbb-dev, libwebp-dev, pkgconf")

# These are loaded with dlopen, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libmeshoptimizer2d, libzip4")
if(PINHOLE_ASSIMP)
  string(APPEND CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS ", libassimp${assimp_abi}")
endif()
string(APPEND CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ", ${CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS}")

include(CPack)
