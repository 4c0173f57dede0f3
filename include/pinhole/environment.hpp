#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <memory>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"

namespace pinhole {

/// Linear light, in rows from the top.
struct RadianceImage {
  Size size;
  Buffer<glm::vec3> pixels;
};

/// Light from all round. It keeps what renders derive from it, so share it between them.
class Environment {
 public:
  /// The image is equirectangular: +y at the top, +x at the centre, and +z a quarter of the width
  /// to the right of that. Throws Error on light that is negative or not finite.
  explicit Environment(RadianceImage image);
  ~Environment();

  struct Data;
  /// For the renderer.
  const Data& data() const { return *data_; }

 private:
  std::unique_ptr<Data> data_;
};

using EnvironmentPtr = std::shared_ptr<const Environment>;

/// A neutral photographer's studio, as seen by a camera that looks along −z with +y up.
EnvironmentPtr studio_environment();

/// Reads a Radiance `.hdr` file. Throws Error with the path and the cause.
EnvironmentPtr load_environment(const std::filesystem::path& path);

}  // namespace pinhole
