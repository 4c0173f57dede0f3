#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include <memory>

#include "io/models/references.hpp"

namespace pinhole {

/// The part of Assimp's C interface that we use. Linking the library would add 1.5 ms to every
/// start of the program, so it is loaded on first use.
struct AssimpLibrary {
  decltype(&aiImportFileEx) import_file;
  decltype(&aiReleaseImport) release;
  decltype(&aiGetErrorString) last_error;
  decltype(&aiAttachLogStream) attach_log;
  decltype(&aiDetachLogStream) detach_log;
  decltype(&aiGetMaterialColor) color;
  decltype(&aiGetMaterialFloatArray) floats;
  decltype(&aiGetMaterialIntegerArray) integers;
  decltype(&aiGetMaterialString) text;

  /// Throws Error if the library is not installed.
  static const AssimpLibrary& get();

  /// Gives Assimp `bytes` as the file of that name, and other files through `references` alone.
  std::shared_ptr<const aiScene> import(std::span<const std::uint8_t> bytes,
                                        const std::string& file_name, References& references) const;
};

}  // namespace pinhole
