#pragma once

// tinygltf parses the JSON and finds the buffers; files and images are left to us. It is compiled
// in under a name of our own, so that a program can link another copy.
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_JSON
#define tinygltf pinhole_tinygltf
#include <tiny_gltf.h>
