# Most of a small file's time goes into the standard library's headers, and into compiling the same
# templates as its neighbours. So those headers are precompiled, and a folder's files are compiled
# as one. CMAKE_DISABLE_PRECOMPILE_HEADERS=ON with PINHOLE_BATCHES=OFF compiles each on its own.
# Within a folder, a file's private names must therefore differ from its neighbours' and from those
# in the headers that they use.
option(PINHOLE_BATCHES "Compile the files of a folder together" ON)

set(common_headers <algorithm> <array> <charconv> <chrono> <cmath> <filesystem> <functional> <map>
  <memory> <mutex> <optional> <set> <span> <string> <variant> <vector>
  <fmt/core.h> <glm/geometric.hpp> <glm/mat4x4.hpp> <glm/matrix.hpp>)

# Folders in which no time is spent that more optimising would save.
set(folders_for_o1 "^src/(animate|batch|cli.*|golden|io/models/assimp|os|review|view.*)$")
set(folders_for_o2 "^src/(golden/.*|io/environments|io/models/.*|io/scene|scene|svg)$")

function(speed_up_build target)
  target_precompile_headers(${target} PRIVATE ${common_headers})
  if(NOT PINHOLE_BATCHES)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # A kernel includes itself once for each instruction set, and a library's own code has macros
    # and options that must not reach ours.
    file(STRINGS ${source} stands_alone REGEX "-inl\\.h[\">]|kernels\\.hpp|^#define " LIMIT_COUNT 1)
    foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
      get_property(own SOURCE ${source} PROPERTY ${property})
      string(APPEND stands_alone "${own}")
    endforeach()
    if(stands_alone STREQUAL "")
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      list(APPEND folders ${folder})
      string(APPEND includes_${folder} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
      set_property(SOURCE ${source} PROPERTY HEADER_FILE_ONLY ON)
    endif()
  endforeach()

  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    set(batch ${PROJECT_BINARY_DIR}/batches/${folder}.cpp)
    file(CONFIGURE OUTPUT ${batch} CONTENT "${includes_${folder}}" @ONLY)
    target_sources(${target} PRIVATE ${batch})
    # GCC takes the included files for headers, whose unnamed namespaces it warns of.
    set(options $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    if(folder MATCHES ${folders_for_o1})
      list(APPEND options $<$<CONFIG:Release>:-O1>)
    elseif(folder MATCHES ${folders_for_o2} AND NOT PINHOLE_SANITIZE AND NOT PINHOLE_FUZZ)
      list(APPEND options $<$<CONFIG:Release>:-O2>)
    endif()
    set_property(SOURCE ${batch} PROPERTY COMPILE_OPTIONS ${options})
  endforeach()
endfunction()
