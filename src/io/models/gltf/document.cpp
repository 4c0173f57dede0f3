#include "io/models/gltf/document.hpp"

#include <set>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/models/gltf/extensions.hpp"
#include "io/models/gltf/meshopt.hpp"
#include "io/models/gltf/uri.hpp"
#include "io/models/scalar.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

GltfObject packing_of(const GltfObject& view) {
  return view.extension("EXT_meshopt_compression");
}

}  // namespace

/// A GLB is "glTF", a version and a length, then chunks: each a length, a type and its bytes.
GltfDocument::Chunks GltfDocument::chunks_of(std::span<const std::uint8_t> file) {
  if (!as_text(file).starts_with("glTF")) return {model_text(file), {}};
  const auto require = [&](std::size_t size) {
    if (size <= file.size()) return;
    fail("the GLB needs {} bytes, but the file has {}: it may be truncated", size, file.size());
  };
  const auto word_at = [&](std::size_t offset) -> std::size_t {
    require(offset + 4);
    return load_scalar<std::uint32_t>(&file[offset]);
  };
  if (word_at(4) != 2) fail("this is GLB version {}; only glTF 2 is read", word_at(4));
  const std::size_t length = word_at(8);
  require(length);
  Chunks chunks;
  for (std::size_t at = 12; at + 8 <= length && chunks.binary.empty(); at += 8 + word_at(at)) {
    require(at + 8 + word_at(at));
    const std::string_view type = as_text(file.subspan(at + 4, 4));
    const std::span<const std::uint8_t> bytes = file.subspan(at + 8, word_at(at));
    if (type == "JSON" && chunks.json.empty()) chunks.json = as_text(bytes);
    if (type.starts_with("BIN")) chunks.binary = bytes;
  }
  // The padding should be spaces.
  while (chunks.json.ends_with('\0')) chunks.json.remove_suffix(1);
  if (chunks.json.empty()) fail("the GLB has no JSON chunk");
  return chunks;
}

GltfObject GltfDocument::checked_root(const JsonDocument& json, References& references) {
  const GltfObject top(json.root());
  const std::optional<Json> stated = top.object("asset").find("version");
  if (!stated) fail("this is not glTF 2: it has no asset.version");
  const std::string version =
      stated->is(Json::Type::string) ? stated->string() : stated->description();
  if (!version.starts_with('2')) {
    fail("this is glTF version {}; only glTF 2 is read", in_quotes(version));
  }
  check_extensions(json.root(), references);
  return top;
}

GltfDocument::GltfDocument(std::span<const std::uint8_t> file, References& model_references)
    : chunks_(chunks_of(file)),
      json_(chunks_.json),
      references(model_references),
      root(checked_root(json_, references)),
      loaded_buffers_(buffers.size()),
      buffer_bytes_(buffers.size()),
      unpacked_views_(views.size()) {
  // The buffer that a compressed view itself names is a stand-in, which need not exist.
  std::set<std::size_t> used_buffers;
  std::vector<std::size_t> packed_views;
  for (std::size_t k = 0; k < views.size(); ++k) {
    const GltfObject packing = packing_of(views[k]);
    if (packing) packed_views.push_back(k);
    used_buffers.insert(buffers.index((packing ? packing : views[k]).require("buffer")));
  }
  for (const std::size_t index : used_buffers) load_buffer(index);
  parallel_tasks(packed_views.size(), [&](std::size_t k) {
    const GltfObject packing = packing_of(views[packed_views[k]]);
    unpacked_views_[packed_views[k]] = decode_meshopt(stored_bytes(packing), packing, references);
  });
}

void GltfDocument::load_buffer(std::size_t index) {
  const GltfObject& buffer = buffers[index];
  const std::string_view uri = buffer.text("uri");
  Bytes& loaded = loaded_buffers_[index];
  std::string name = "its data";
  if (is_data_uri(uri)) {
    loaded = naming(buffer, [&] { return decode_data_uri(uri); });
  } else if (!uri.empty()) {
    const std::string file_name = file_name_of_uri(uri, references);
    name = in_quotes(file_name);
    const std::optional<std::filesystem::path> path = references.find(file_name);
    if (!path) buffer.fail("the file {} was not found", name);
    loaded = references.read(*path);
  } else if (chunks_.binary.empty()) {
    buffer.fail("has no uri, and the file has no binary chunk");
  }
  const std::span<const std::uint8_t> bytes = uri.empty() ? chunks_.binary : loaded;
  const std::size_t length = buffer.whole("byteLength", bytes.size());
  if (length > bytes.size()) {
    buffer.fail("needs {} bytes, but {} has {}: it may be truncated", length, name, bytes.size());
  }
  buffer_bytes_[index] = bytes;
}

std::span<const std::uint8_t> GltfDocument::stored_bytes(const GltfObject& range) const {
  const std::span<const std::uint8_t> bytes = buffer_bytes_[buffers.index(range.require("buffer"))];
  const std::size_t offset = range.whole("byteOffset", 0);
  const std::size_t length = range.whole("byteLength");
  if (offset + length > bytes.size()) range.fail("runs past the end of its buffer");
  return bytes.subspan(offset, length);
}

std::span<const std::uint8_t> GltfDocument::view_bytes(std::size_t view) const {
  return packing_of(views[view]) ? unpacked_views_[view] : stored_bytes(views[view]);
}

}  // namespace pinhole
