#include "io/models/gltf/meshopt.hpp"

#include <meshoptimizer.h>

#include "base/text.hpp"
#include "os/shared_library.hpp"

namespace pinhole {
namespace {

/// Debian has it only as a shared library, which would slow every start if it were linked.
const SharedLibrary& library() {
  static const SharedLibrary loaded(PINHOLE_MESHOPT_SONAME);
  return loaded;
}

/// The library asserts these rather than report them.
bool is_possible(std::string_view mode, std::string_view filter, std::size_t count,
                 std::size_t stride) {
  if (mode != "ATTRIBUTES") {
    return filter.empty() && (stride == 2 || stride == 4) &&
           (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  }
  if (filter == "OCTAHEDRAL") return stride == 4 || stride == 8;
  if (filter == "QUATERNION") return stride == 8;
  return (filter.empty() || filter == "EXPONENTIAL") && stride > 0 && stride <= 256 &&
         stride % 4 == 0;
}

}  // namespace

Bytes decode_meshopt(std::span<const std::uint8_t> packed, const GltfObject& packing,
                     References& references) {
  const std::size_t count = packing.whole("count");
  const std::size_t stride = packing.whole("byteStride");
  const std::string_view mode = packing.text("mode");
  const std::string_view filter = packing.text("filter") == "NONE" ? "" : packing.text("filter");
  if (!is_possible(mode, filter, count, stride)) {
    packing.fail("the mode {} and the filter {} cannot give {} entries of {} bytes",
                 in_quotes(mode), in_quotes(filter), count, stride);
  }
  references.count_unpacked(count * stride);
  Bytes bytes(count * stride);
  if (bytes.empty()) return bytes;
  const auto decode = library().symbol<decltype(meshopt_decodeVertexBuffer)>(
      mode == "ATTRIBUTES"  ? "meshopt_decodeVertexBuffer"
      : mode == "TRIANGLES" ? "meshopt_decodeIndexBuffer"
                            : "meshopt_decodeIndexSequence");
  if (decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0) {
    packing.fail("the compressed data is damaged, or too new for {}", PINHOLE_MESHOPT_SONAME);
  }
  if (filter.empty()) return bytes;
  const auto unfilter = library().symbol<decltype(meshopt_decodeFilterOct)>(
      filter == "OCTAHEDRAL"   ? "meshopt_decodeFilterOct"
      : filter == "QUATERNION" ? "meshopt_decodeFilterQuat"
                               : "meshopt_decodeFilterExp");
  unfilter(bytes.data(), count, stride);
  return bytes;
}

}  // namespace pinhole
