#pragma once

#include <functional>

#include "image/mipmaps.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/shader.hpp"

namespace pinhole {

/// The mipmaps that a shader reads for one of its material's maps. Null if it leaves that map out.
const Mipmaps* mipmaps_read(const Shader& shader, MapSlot slot, const TextureMap& map);

/// Decodes the textures that a frame shows and makes their mipmaps, side by side. Where they are
/// large beside the picture, the finest levels are left until a pixel asks for them.
/// `other_work` runs at the same time, or in that case afterwards, since by reading a texture it
/// could cause the whole image to be kept.
void prepare_textures(const DrawList& list, const std::function<void()>& other_work);

}  // namespace pinhole
