# Read by find_package(pinhole). The library is static, so its users link what it links.
include(CMakeFindDependencyMacro)
find_dependency(glm)
find_dependency(TBB)
find_dependency(PkgConfig)

pkg_check_modules(pinhole_libraries QUIET IMPORTED_TARGET
  sleef libdeflate libjpeg libwebpdemux libwebp pugixml draco)
if(NOT pinhole_libraries_FOUND)
  set(pinhole_FOUND FALSE)
  set(pinhole_NOT_FOUND_MESSAGE
    "pkg-config must find sleef, libdeflate, libjpeg, libwebp, libwebpdemux, pugixml and draco")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/pinhole-targets.cmake)
