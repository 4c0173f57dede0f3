#include "io/models/package/painted_faces.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kBytesPerPiece = 64;

std::uint64_t side_between(VertexIndex a, VertexIndex b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

}  // namespace

VertexIndex PaintedFaces::midpoint(VertexIndex a, VertexIndex b) {
  if (std::max(a, b) >= positions_.size()) fail("vertex {} is out of range", std::max(a, b));
  const auto [entry, is_new] =
      midpoints_.try_emplace(side_between(a, b), static_cast<VertexIndex>(positions_.size()));
  if (is_new) positions_.push_back(positions_[a] / 2.0F + positions_[b] / 2.0F);
  return entry->second;
}

/// The digit's low two bits count the sides that are halved, and its high two name a corner: the
/// one that faces a single halved side, or lies between two. The last piece is described first.
void PaintedFaces::push_pieces(const Triangle& triangle, std::uint32_t digit) {
  references_.count_unpacked(4 * kBytesPerPiece);
  const VertexIndex a = triangle[(digit >> 2) % 3];
  const VertexIndex b = triangle[((digit >> 2) + 1) % 3];
  const VertexIndex c = triangle[((digit >> 2) + 2) % 3];
  if ((digit & 3) == 1) {
    const VertexIndex bc = midpoint(b, c);
    waiting_.insert(waiting_.end(), {{a, b, bc}, {bc, c, a}});
    return;
  }
  const VertexIndex ab = midpoint(a, b);
  const VertexIndex ca = midpoint(c, a);
  if ((digit & 3) == 2) {
    waiting_.insert(waiting_.end(), {{a, ab, ca}, {ab, b, ca}, {b, c, ca}});
    return;
  }
  const VertexIndex bc = midpoint(b, c);
  waiting_.insert(waiting_.end(), {{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}});
}

// The code is a tree, depth first, in hexadecimal digits from right to left. A piece that is not
// split has its filament in the high two bits; from 3 up, further digits add to it while they are
// F.
void PaintedFaces::split(const Triangle& triangle, std::string_view code, const Paint& paint) {
  std::size_t left = code.size();
  const auto next_digit = [&] {
    std::uint32_t digit = 0;
    const char* const end = code.data() + left;
    if (left == 0 || std::from_chars(end - 1, end, digit, 16).ptr != end) {
      fail("the painting {} of a triangle is damaged", in_quotes(code));
    }
    --left;
    return digit;
  };
  for (waiting_ = {triangle}; !waiting_.empty();) {
    const Triangle piece = waiting_.back();
    waiting_.pop_back();
    const std::uint32_t digit = next_digit();
    if ((digit & 3) != 0) {
      push_pieces(piece, digit);
      continue;
    }
    std::uint32_t filament = digit >> 2;
    for (std::uint32_t more = filament == 3 ? 15 : 0; more == 15; filament += more) {
      more = next_digit();
    }
    paint(piece, filament);
  }
}

void PaintedFaces::stitch(const Triangle& triangle,
                          const std::function<void(const Triangle&)>& visit) {
  for (waiting_ = {triangle}; !waiting_.empty();) {
    const Triangle piece = waiting_.back();
    waiting_.pop_back();
    bool is_whole = true;
    for (int k = 0; k < 3 && is_whole; ++k) {
      const VertexIndex a = piece[k];
      const VertexIndex b = piece[(k + 1) % 3];
      const VertexIndex c = piece[(k + 2) % 3];
      const auto middle = midpoints_.find(side_between(a, b));
      if (middle == midpoints_.end()) continue;
      references_.count_unpacked(kBytesPerPiece);
      waiting_.insert(waiting_.end(), {{a, middle->second, c}, {middle->second, b, c}});
      is_whole = false;
    }
    if (is_whole) visit(piece);
  }
}

}  // namespace pinhole
