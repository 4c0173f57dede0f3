#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

// Scenes that show every render state, for holding pinhole against llvmpipe.
namespace pinhole::test {

struct RenderState {
  std::string_view depth_range;
  std::string_view front_face;
  std::string_view depth_test;
  std::array<double, 2> z_row;  ///< The projection's, for planes at 2 and 6.
};

inline std::vector<RenderState> all_render_states() {
  std::vector<RenderState> states;
  for (const RenderState& range : {RenderState{"0..1", "", "", {-1.5, -3}},
                                   {"-1..1", "", "", {-2, -6}},
                                   {"1..0", "", "", {0.5, 3}}}) {
    for (const std::string_view face : {"ccw", "cw"}) {
      for (const std::string_view test : {"less-equal", "less", "always"}) {
        states.push_back({range.depth_range, face, test, range.z_row});
      }
    }
  }
  return states;
}

/// Three objects, of which the second has the state. It repeats two faces of the first, one each
/// way round; its other faces cross each other, the first and the third, and both clip planes.
inline std::string state_scene(const RenderState& state) {
  return fmt::format(R"({{"size": [120, 90], "samples": 1,
  "camera": {{"type": "matrix", "depth_range": "{}",
    "projection": [{{"rows": [[1.5, 0, 0, 0], [0, 2, 0, 0], [0, 0, {}, {}], [0, 0, -1, 0]]}}]}},
  "objects": [
    {{"mesh": {{"positions": [[-1.9, 0.3, -3], [-0.3, 0.4, -3], [-1.1, 1.4, -3], [0.3, 0.3, -3], [1.1, 1.4, -3], [1.9, 0.4, -3],
                             [-0.6, -1.4, -2.9], [0.7, -1.3, -2.6], [0.1, 0.9, -3.3]],
               "faces": [[0, 1, 2], [3, 4, 5], [6, 7, 8]], "face_colors": ["red", "red", "orange"]}}}},
    {{"cull": "back", "front_face": "{}", "depth_test": "{}",
     "mesh": {{"positions": [[-1.9, 0.3, -3], [-0.3, 0.4, -3], [-1.1, 1.4, -3], [0.3, 0.3, -3], [1.1, 1.4, -3], [1.9, 0.4, -3],
                             [-0.9, -0.7, -1.3], [3.1, -2.9, -7], [2.3, 0.2, -7], [1.1, -0.6, -1.4], [-3.3, -2.7, -7], [-2.1, 0.3, -7],
                             [-2.2, -1.7, -5], [2.1, -1.5, -5], [0.2, -0.3, -5]],
              "faces": [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11], [12, 13, 14], [12, 14, 13]],
              "face_colors": ["blue", "cyan", "green", "lime", "purple", "pink"]}}}},
    {{"mesh": {{"positions": [[-1.3, -0.9, -2.5], [2.9, -1.9, -5.8], [2.7, -0.8, -5.8]], "faces": [[0, 1, 2]], "face_colors": ["gray"]}}}}]}})",
                     state.depth_range, state.z_row[0], state.z_row[1], state.front_face,
                     state.depth_test);
}

}  // namespace pinhole::test
