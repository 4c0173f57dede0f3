#include "support/draw_lists.hpp"

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "render/frame_renderer.hpp"
#include "scene/camera/projections.hpp"

namespace pinhole::test {

DrawList pixel_space(Size size, int samples) {
  DrawList list{.size = size, .samples = samples};
  list.view.clip_from_view = pixel_projection(size);
  list.view.clips_depth = false;
  list.lighting.light_from_world[1].y = list.lighting.light_from_world[2].z = -1;
  return list;
}

DrawList perspective_space(Size size, int samples, double near, double far) {
  DrawList list{.size = size, .samples = samples};
  list.view.clip_from_view = {{static_cast<double>(size.height) / size.width, 0, 0, 0},
                              {0, 1, 0, 0},
                              {0, 0, far / (near - far), -1},
                              {0, 0, near * far / (near - far), 0}};
  return list;
}

Draw& add_draw(DrawList& list, MeshData mesh, const Color& color) {
  const auto owned = std::make_shared<const Mesh>(std::move(mesh));
  list.owned.push_back(owned);
  return list.draws.emplace_back(Draw{.mesh = owned.get(), .surface = {.color = color}});
}

Draw& add_stroked(DrawList& list, MeshData mesh, Stroke stroke) {
  Draw& draw = add_draw(list, std::move(mesh));
  draw.fill = false;
  draw.stroke = std::move(stroke);
  return draw;
}

Material& add_material(DrawList& list, Draw& draw) {
  const auto material = std::make_shared<Material>();
  list.owned.push_back(material);
  draw.surface.material = material.get();
  return *material;
}

MeshData bumpy_ball(int rings, int sectors, Random& random) {
  MeshData mesh;
  mesh.positions = {{0, 1, 0}, {0, -1, 0}};
  for (int ring = 1; ring < rings; ++ring) {
    for (int sector = 0; sector < sectors; ++sector) {
      const auto down = portable::sincos_degrees(180.0 * ring / rings);
      const auto around = portable::sincos_degrees(360.0 * sector / sectors);
      const double radius = 1 + random.real(-1, 1) / rings;
      mesh.positions.emplace_back(
          glm::dvec3(down.sin * around.sin, down.cos, down.sin * around.cos) * radius);
    }
  }
  const auto at = [&](int ring, int sector) {
    return static_cast<VertexIndex>(ring == 0       ? 0
                                    : ring == rings ? 1
                                                    : 2 + (ring - 1) * sectors + sector % sectors);
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int sector = 0; sector < sectors; ++sector) {
      mesh.triangles.push_back({at(ring, sector), at(ring + 1, sector), at(ring + 1, sector + 1)});
      mesh.triangles.push_back({at(ring, sector), at(ring + 1, sector + 1), at(ring, sector + 1)});
    }
  }
  return mesh;
}

Image render_fast(const DrawList& list, Simd simd, int threads) {
  Image image;
  with_threads(threads, [&] { FrameRenderer(simd).render(list, image); });
  return image;
}

std::size_t count_differences(const Image& a, const Image& b) {
  if (a.size() != b.size() || a.channels() != b.channels()) {
    return a.size().area() + b.size().area();
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    count += a.pixels()[i] != b.pixels()[i] ? 1 : 0;
  }
  return count;
}

}  // namespace pinhole::test
