pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
add_executable(bench_png main.cpp)
target_link_libraries(bench_png PRIVATE pinhole pinhole_private PkgConfig::isal)
