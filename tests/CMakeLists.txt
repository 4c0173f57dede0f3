find_package(doctest REQUIRED)
find_package(PNG REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(pinhole_tests ${test_sources})
add_executable(pipeline_example ../examples/pipeline/pipeline.cpp)
set_target_properties(pipeline_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(pinhole_tests pinhole_program pipeline_example)
target_include_directories(pinhole_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pinhole_tests PRIVATE pinhole pinhole_private doctest::doctest PNG::PNG)
target_compile_definitions(pinhole_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Test code spends its time in the library, so optimising it would only slow the build.
target_compile_options(pinhole_tests PRIVATE -O1)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "PINHOLE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PINHOLE_PROGRAM_PATH=\"$<TARGET_FILE:pinhole_program>\"")

precompile_headers(pinhole_tests <doctest/doctest.h>)
compile_in_batches(pinhole_tests)

# One CTest entry for each folder of tests.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE test_folders)
list(REMOVE_DUPLICATES test_folders)
foreach(folder IN LISTS test_folders)
  add_test(NAME ${folder} COMMAND pinhole_tests "--source-file=*tests/${folder}/*")
endforeach()
