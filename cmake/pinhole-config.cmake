# Read by find_package(pinhole). The library is static, so its users link what it links.
include(CMakeFindDependencyMacro)
find_dependency(glm)
find_dependency(TBB)
find_dependency(PkgConfig)

pkg_check_modules(pinhole_libraries QUIET IMPORTED_TARGET sleef libdeflate)
if(NOT pinhole_libraries_FOUND)
  set(pinhole_FOUND FALSE)
  set(pinhole_NOT_FOUND_MESSAGE "pinhole needs sleef and libdeflate, which pkg-config must find")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/pinhole-targets.cmake)
