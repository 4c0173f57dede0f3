// The whole pipeline on one screen: from the corners of a letter F and a cube to pixels.
//   c++ -std=c++20 pipeline.cpp && ./a.out > picture.ppm
// pinhole draws the very same pixels from scene.json. All that it adds is clipping, and speed.
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int kWidth = 320, kHeight = 240, kPixels = kWidth * kHeight;
using Vector = std::array<double, 4>;  // x, y, z, w
using Matrix = std::array<Vector, 4>;  // Rows.
using Color = std::array<unsigned char, 3>;

std::vector<Color> image(kPixels, {255, 255, 255});
std::vector<double> depths(kPixels, 1);

Vector operator*(const Matrix& m, const Vector& v) {
  Vector product{};
  for (int k = 0; k < 16; ++k) product[k / 4] += m[k / 4][k % 4] * v[k % 4];
  return product;
}

// The camera stands at (0, 3, 4) and looks at the origin: the rows are its right, up and back.
constexpr Matrix kViewFromWorld{{{1, 0, 0, 0}, {0, 0.8, -0.6, 0}, {0, 0.6, 0.8, -5}, {0, 0, 0, 1}}};
// w becomes the distance in front of the camera, and z runs from 0 to w between distances 1 and 9.
constexpr Matrix kClipFromView{
    {{2.25, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, -1.125, -1.125}, {0, 0, -1, 0}}};

/// On the screen, in 1/256 pixel. Whole numbers make the tests below exact.
struct Point {
  long x, y;
  double depth;
};

Point project(const Matrix& world_from_model, const Vector& corner) {
  const Vector clip = kClipFromView * (kViewFromWorld * (world_from_model * corner));
  // The divide makes far things small, and leaves what is in view between -1 and 1.
  const double x = clip[0] / clip[3], y = clip[1] / clip[3], depth = clip[2] / clip[3];
  // The y-flip: y points up in the scene, but rows count down.
  return {std::lrint((x + 1) / 2 * kWidth * 256), std::lrint((1 - y) / 2 * kHeight * 256), depth};
}

/// Twice the area of the triangle a, b, p: positive if it runs clockwise on the screen.
long edge(const Point& a, const Point& b, const Point& p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/// The fill rule: a point exactly on an edge belongs to it only if that is a top or a left edge.
bool is_inside(const Point& a, const Point& b, const Point& p) {
  const bool is_top_or_left = b.y < a.y || (b.y == a.y && b.x > a.x);
  return edge(a, b, p) > 0 || (edge(a, b, p) == 0 && is_top_or_left);
}

void draw_triangle(const Point& a, Point b, Point c, Color color) {
  if (edge(a, b, c) < 0) std::swap(b, c);
  for (int pixel = 0; pixel < kPixels; ++pixel) {
    const Point p{pixel % kWidth * 256 + 128, pixel / kWidth * 256 + 128, 0};  // Its centre.
    if (!is_inside(a, b, p) || !is_inside(b, c, p) || !is_inside(c, a, p)) continue;
    // Each corner weighs as much as the part of the triangle that lies opposite it.
    const double sum = a.depth * edge(b, c, p) + b.depth * edge(c, a, p) + c.depth * edge(a, b, p);
    const double depth = sum / edge(a, b, c);
    if (depth > depths[pixel]) continue;  // The depth test: something nearer is there already.
    depths[pixel] = depth;
    image[pixel] = color;
  }
}

/// A corner and two sides make a rectangle, and that is two triangles.
void draw_rectangle(const Matrix& model, Vector at, Vector u, Vector v, Color color) {
  const auto corner = [&](double s, double t) {
    Vector sum = at;
    for (int k = 0; k < 3; ++k) sum[k] += s * u[k] + t * v[k];
    return project(model, sum);
  };
  draw_triangle(corner(0, 0), corner(1, 0), corner(1, 1), color);
  draw_triangle(corner(0, 0), corner(1, 1), corner(0, 1), color);
}

int main() {
  // The F is three bars, 150 units tall with y down. Its matrix shrinks it and stands it up.
  const Matrix f{{{0.0125, 0, 0, -1.25}, {0, -0.0125, 0, 1}, {0, 0, 1, 0.25}, {0, 0, 0, 1}}};
  for (const auto [x, y, w, h] : {Vector{0, 0, 30, 150}, {30, 0, 70, 30}, {30, 60, 40, 30}}) {
    draw_rectangle(f, {x, y, 0, 1}, {w, 0, 0, 0}, {0, h, 0, 0}, {200, 70, 120});
  }
  // The cube is turned about y and moved into the F. Two of its faces lie across each axis.
  const Matrix cube{{{0.8, 0, 0.6, 0}, {0, 1, 0, 0}, {-0.6, 0, 0.8, 0.125}, {0, 0, 0, 1}}};
  const std::array<Color, 3> colors{{{80, 70, 200}, {70, 200, 210}, {200, 200, 70}}};
  for (int face = 0; face < 6; ++face) {
    Vector at{-0.5, -0.5, -0.5, 1}, u{}, v{};
    at[face / 2] += face % 2;
    u[(face / 2 + 1) % 3] = v[(face / 2 + 2) % 3] = 1;
    draw_rectangle(cube, at, u, v, colors[face / 2]);
  }
  std::printf("P6\n%d %d\n255\n", kWidth, kHeight);
  std::fwrite(image.data(), sizeof(Color), image.size(), stdout);
}
