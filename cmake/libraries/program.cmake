# Batches and animations. Both libraries are headers alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
target_include_directories(pinhole SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
# It reads a few lines, and takes several times as long to compile at -O3.
set_property(SOURCE src/batch/config_parser.cpp APPEND PROPERTY COMPILE_OPTIONS -O1)
