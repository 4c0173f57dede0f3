add_library(fuzzing OBJECT fuzzing.cpp mutator.cpp)
target_link_libraries(fuzzing PUBLIC pinhole pinhole_private)
# Only pinhole's own branches should guide the search.
target_compile_options(fuzzing PRIVATE -fno-sanitize=fuzzer-no-link)

file(GLOB fuzzer_sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS fuzzer_sources)
  get_filename_component(fuzzer ${source} NAME_WE)
  add_executable(${fuzzer} ${source})
  target_link_libraries(${fuzzer} PRIVATE fuzzing)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
