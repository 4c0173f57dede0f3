# Most of a small file's time goes into headers, and into compiling the same templates as its
# neighbours. So the usual headers are precompiled, and files are compiled in batches.
# CMAKE_DISABLE_PRECOMPILE_HEADERS=ON with PINHOLE_BATCHES=OFF compiles each on its own.
# Within a batch, a file's private names must differ from its neighbours' and from those in the
# headers that they use.
option(PINHOLE_BATCHES "Compile the files of a folder together" ON)

set(common_headers <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <deque>
  <filesystem> <functional> <map> <memory> <mutex> <numbers> <numeric> <optional> <ranges> <set>
  <span> <string> <unordered_map> <variant> <vector>
  <fmt/core.h> <glm/geometric.hpp> <glm/mat4x4.hpp> <glm/matrix.hpp>
  <base/fail.hpp> <base/parallel.hpp> <base/text.hpp> <pinhole/scene.hpp> <pipeline/draw_list.hpp>)

# A folder is a batch, but these folders share most of their templates with another one.
set(batch_of_src/animate src/batch)
set(batch_of_src/cli/commands src/cli)
set(batch_of_src/cli/options src/cli)
set(batch_of_src/cli/shell src/cli)
set(batch_of_src/options src/batch)
set(batch_of_src/review src/golden)
set(batch_of_src/scene/camera src/scene)
set(batch_of_src/scene/objects src/scene)
set(batch_of_src/view/survey src/view)

# Batches in which no time is spent that -O3 would save. -O1 is too little: it keeps empty loops
# over a Buffer's items, and the linker may pick those copies for every other file.
set(batches_for_o2
  "^src/(batch|cli|golden.*|io/environments|io/models/.*|io/scene|os|scene|svg|view)$")

# Usage: precompile_headers(TARGET [HEADER...])
function(precompile_headers target)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  target_precompile_headers(${target} PRIVATE ${common_headers} ${ARGN})
  # Each of GCC's garbage collections would walk the whole precompiled header.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
endfunction()

function(compile_in_batches target)
  if(NOT PINHOLE_BATCHES)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # A kernel includes itself once for each instruction set, and a library's own code has macros
    # and options that must not reach ours.
    file(STRINGS ${source} stands_alone REGEX "-inl\\.h[\">]|kernels\\.hpp|^#define " LIMIT_COUNT 1)
    get_property(has_options SOURCE ${source} PROPERTY COMPILE_OPTIONS SET)
    if(stands_alone STREQUAL "" AND NOT has_options)
      cmake_path(GET source PARENT_PATH batch)
      cmake_path(RELATIVE_PATH batch BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      if(DEFINED batch_of_${batch})
        set(batch ${batch_of_${batch}})
      endif()
      list(APPEND batches ${batch})
      string(APPEND includes_${batch} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
      set_property(SOURCE ${source} PROPERTY HEADER_FILE_ONLY ON)
      foreach(property IN ITEMS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
        get_property(own SOURCE ${source} PROPERTY ${property})
        set_property(SOURCE ${PROJECT_BINARY_DIR}/batches/${batch}.cpp APPEND PROPERTY ${property} ${own})
      endforeach()
    endif()
  endforeach()

  list(REMOVE_DUPLICATES batches)
  foreach(batch IN LISTS batches)
    set(file ${PROJECT_BINARY_DIR}/batches/${batch}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${includes_${batch}}" @ONLY)
    target_sources(${target} PRIVATE ${file})
    # GCC takes the included files for headers, whose unnamed namespaces it warns of.
    set(options $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    if(batch MATCHES ${batches_for_o2} AND NOT PINHOLE_SANITIZE AND NOT PINHOLE_FUZZ)
      list(APPEND options $<$<CONFIG:Release>:-O2>)
    endif()
    set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS ${options})
  endforeach()
endfunction()
