#pragma once

#include "io/models/readers.hpp"
#include "pinhole/error.hpp"
#include "pinhole/render.hpp"

namespace pinhole::fuzz {

/// Runs `work`. Refusing the input is as good an outcome as any.
int attempt(const std::function<void()>& work);

/// Later stages trust a reader's indices and counts, so what it accepts is drawn too.
int read_and_draw(Model (*read)(std::span<const std::uint8_t>, References&),
                  std::span<const std::uint8_t> bytes);

/// The scene, cut down to what is quick to draw. Throws Error if it names any file but those in
/// the folder `models` of the working directory.
Scene small_scene(std::span<const std::uint8_t> json);

}  // namespace pinhole::fuzz
