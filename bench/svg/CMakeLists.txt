add_executable(bench_svg svg_bench.cpp ${PROJECT_SOURCE_DIR}/tests/support/draw_lists.cpp)
target_link_libraries(bench_svg PRIVATE pinhole pinhole_private)
