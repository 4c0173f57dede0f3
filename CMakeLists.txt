cmake_minimum_required(VERSION 3.25)
project(pinhole VERSION 0.2.0 DESCRIPTION "A fast, exact software rasterizer" LANGUAGES C CXX)

option(PINHOLE_ASSIMP "Read FBX, DAE and other formats through Assimp" OFF)
option(PINHOLE_PROGRAM "Build the command-line program" ${PROJECT_IS_TOP_LEVEL})
option(PINHOLE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PINHOLE_INSTALL "Provide install rules" ${PROJECT_IS_TOP_LEVEL})
option(PINHOLE_BENCH "Build the benchmarks, which need their peers" OFF)
option(PINHOLE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/build_speed.cmake)
include(cmake/sanitizers.cmake)
find_package(PkgConfig REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)

# What every target that sees the private headers is compiled with.
add_library(pinhole_private INTERFACE)
target_include_directories(pinhole_private INTERFACE ${PROJECT_SOURCE_DIR}/src)
# Neither Highway nor fmt is linked: loading libhwy alone would add 3 ms to every start.
target_include_directories(pinhole_private SYSTEM INTERFACE
  $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(pinhole_private INTERFACE TBB::tbb)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)  # Keeps fmt::format in fmt/core.h.
  target_compile_definitions(pinhole_private INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
target_compile_definitions(pinhole_private INTERFACE PINHOLE_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and only some machines have one.
target_compile_options(pinhole_private INTERFACE -ffp-contract=off -fno-math-errno
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi
  $<$<BOOL:${PINHOLE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # It sees an overflow in every `"text" + std::string()`.
  target_compile_options(pinhole_private INTERFACE -Wno-restrict -Wno-stringop-overflow)
endif()
# Highway keeps tables in local constants, which would be copied to the stack on every call.
target_compile_options(pinhole_private INTERFACE -fmerge-all-constants)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(intrinsics <immintrin.h>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    # GCC copies a struct of vectors in 16-byte pieces, and a whole load of those then stalls.
    target_compile_options(pinhole_private INTERFACE -mmove-max=512
      $<$<VERSION_LESS:$<CXX_COMPILER_VERSION>,16>:-mstore-max=512>)
  endif()
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "^${PROJECT_SOURCE_DIR}/src/(cli|os/launcher)/")
add_library(pinhole STATIC ${library_sources})
add_library(pinhole::pinhole ALIAS pinhole)
target_compile_features(pinhole PUBLIC cxx_std_20)
target_include_directories(pinhole PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pinhole PUBLIC glm::glm
  PRIVATE $<BUILD_INTERFACE:pinhole_private> TBB::tbb $<BUILD_INTERFACE:PkgConfig::sleef>)
# Another project may put the library into a shared one. Hidden symbols can still be inlined.
if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_POSITION_INDEPENDENT_CODE)
  set_target_properties(pinhole PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endif()

foreach(area IN ITEMS scenes images models packages text program)
  include(cmake/libraries/${area}.cmake)
endforeach()
set_property(SOURCE src/render/inspect.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
precompile_headers(pinhole ${intrinsics})
compile_in_batches(pinhole)

if(PINHOLE_PROGRAM)
  file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.cpp)
  add_executable(pinhole_program ${program_sources})
  set_target_properties(pinhole_program PROPERTIES OUTPUT_NAME pinhole)
  target_link_libraries(pinhole_program PRIVATE pinhole pinhole_private)
  # It is one batch, which is compiled while the library waits for its precompiled header.
  compile_in_batches(pinhole_program)

  add_executable(pinhole_launcher EXCLUDE_FROM_ALL src/os/launcher/main.cpp)
  target_compile_options(pinhole_launcher PRIVATE -Wall -Wextra -Wshadow -U_GLIBCXX_ASSERTIONS
    -fno-builtin -fno-exceptions -fno-stack-protector)
  target_link_options(pinhole_launcher PRIVATE -static -nostdlib)
endif()
if(PINHOLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PINHOLE_INSTALL)
  include(cmake/install.cmake)
endif()
if(PINHOLE_FUZZ)
  add_subdirectory(fuzz)
endif()
if(PINHOLE_BENCH)
  add_subdirectory(bench)
endif()
