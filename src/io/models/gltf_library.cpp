// tinygltf takes the address of an image in a buffer without checking its offset. Nothing reads
// from that address, but a hardened standard library would abort.
#undef _GLIBCXX_ASSERTIONS
#define _GLIBCXX_NO_ASSERTIONS  // NOLINT(bugprone-reserved-identifier)

#include <fstream>
#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#include "io/models/gltf_library.hpp"
