#include "io/models/gltf_document.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/scalar.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

constexpr std::array<std::string_view, 6> kKnownExtensions{"EXT_mesh_gpu_instancing",
                                                           "KHR_materials_emissive_strength",
                                                           "KHR_materials_pbrSpecularGlossiness",
                                                           "KHR_materials_unlit",
                                                           "KHR_mesh_quantization",
                                                           "KHR_texture_transform"};

/// tinygltf recurses into JSON values, so their depth needs a bound.
void check_depth(std::string_view json) {
  constexpr int kDeepest = 200;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kDeepest) {
      fail("the JSON is nested more than {} deep", kDeepest);
    }
  }
}

/// The JSON chunk of a GLB, once the header and both chunks are known to lie within the file.
std::string_view glb_json(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kHeaderBytes = 12;
  constexpr std::size_t kChunkHeaderBytes = 8;
  const auto require = [&](std::size_t size) {
    if (size <= bytes.size()) return;
    fail("the GLB needs {} bytes, but the file has {}: it may be truncated", size, bytes.size());
  };
  const auto word_at = [&](std::size_t offset) -> std::size_t {
    require(offset + 4);
    return load_scalar<std::uint32_t>(&bytes[offset]);
  };
  if (word_at(4) != 2) fail("this is GLB version {}; only glTF 2 is read", word_at(4));
  require(word_at(8));
  const std::size_t json_end = kHeaderBytes + kChunkHeaderBytes + word_at(kHeaderBytes);
  require(json_end);
  if (json_end < word_at(8)) require(json_end + kChunkHeaderBytes + word_at(json_end));
  return as_text(bytes.first(json_end).subspan(kHeaderBytes + kChunkHeaderBytes));
}

std::optional<std::filesystem::path> find_buffer(std::string name, void* references) {
  if (auto path = static_cast<References*>(references)->find(name)) return path;
  // tinygltf decodes a URI as if it were a form, where a plus stands for a space.
  std::ranges::replace(name, ' ', '+');
  return static_cast<References*>(references)->find(name);
}

/// A template, since newer versions of tinygltf have one more callback.
template <class Callbacks>
Callbacks file_callbacks(References& references) {
  Callbacks files{};
  files.user_data = &references;
  files.ExpandFilePath = [](const std::string& name, void* /*user*/) { return name; };
  files.FileExists = [](const std::string& name, void* user) {
    return find_buffer(name, user).has_value();
  };
  files.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* /*error*/,
                           const std::string& name, void* user) {
    const Bytes bytes = static_cast<References*>(user)->read(find_buffer(name, user).value_or(""));
    out->assign(bytes.begin(), bytes.end());
    return true;
  };
  files.WriteWholeFile = [](auto... /*arguments*/) { return false; };
  if constexpr (requires { files.GetFileSizeInBytes; }) {
    files.GetFileSizeInBytes = [](std::size_t* size, auto... /*others*/) {
      *size = 0;  // References::read has the limit.
      return true;
    };
  }
  return files;
}

/// Keeps an image from a data URI undecoded. One in a buffer view is not yet known to fit it.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                int size, void* /*user*/) {
  if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
  return true;
}

/// tinygltf's messages come in lines, and may quote a whole data URI.
std::string first_line(const std::string& message) {
  constexpr std::size_t kLongest = 300;
  std::string line = message.substr(0, message.find('\n'));
  if (line.starts_with("[json.exception")) line.erase(0, line.find("] ") + 2);
  return line.size() > kLongest ? line.substr(0, kLongest) + "..." : line;
}

}  // namespace

tinygltf::Model parse_gltf(std::span<const std::uint8_t> bytes, References& references) {
  if (bytes.size() > kMaxGltfBytes) fail("glTF is limited to 4 GiB");
  const bool is_glb = as_text(bytes).starts_with("glTF");
  const std::string_view json = is_glb ? glb_json(bytes) : model_text(bytes);
  check_depth(json);

  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(file_callbacks<tinygltf::FsCallbacks>(references));
  parser.SetImageLoader(keep_image, nullptr);
  tinygltf::Model document;
  std::string error;
  std::string warning;
  bool is_parsed = false;
  try {
    is_parsed =
        is_glb
            ? parser.LoadBinaryFromMemory(&document, &error, &warning, bytes.data(), bytes.size())
            : parser.LoadASCIIFromString(&document, &error, &warning, json.data(), json.size(), "");
  } catch (const std::logic_error&) {
    error = "a buffer is empty or has an impossible length";
  }

  // These come first, since a file that needs an extension may not parse without it.
  for (const std::string& name : document.extensionsRequired) {
    if (std::ranges::count(kKnownExtensions, name) > 0) continue;
    fail("the file requires the glTF extension {}, which pinhole lacks", in_quotes(name));
  }
  if (!document.asset.version.starts_with('2')) {
    fail("this is glTF version {}; only glTF 2 is read", in_quotes(document.asset.version));
  }
  // tinygltf drops a broken primitive and goes on, which would leave half a model.
  if (!is_parsed || error.find("Primitive") != std::string::npos) {
    fail("not valid glTF: {}", first_line(error));
  }
  if (!error.empty()) references.warn(first_line(error));
  return document;
}

std::span<const std::uint8_t> view_bytes(const tinygltf::Model& document, int buffer_view) {
  const tinygltf::BufferView& view = item_at(document.bufferViews, buffer_view, "buffer view");
  const std::span<const std::uint8_t> buffer =
      item_at(document.buffers, view.buffer, "buffer").data;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
    fail("buffer view {} runs past the end of its buffer", buffer_view);
  }
  return buffer.subspan(view.byteOffset, view.byteLength);
}

const tinygltf::Value* find_extension(const tinygltf::ExtensionMap& extensions,
                                      const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? nullptr : &found->second;
}

const tinygltf::Value* find_member(const tinygltf::Value* object, const std::string& key) {
  return object != nullptr && object->Has(key) ? &object->Get(key) : nullptr;
}

std::vector<double> numbers_or(const tinygltf::Value* object, const std::string& key,
                               std::vector<double> otherwise) {
  const tinygltf::Value* const member = find_member(object, key);
  if (member == nullptr) return otherwise;
  std::vector<double> numbers;
  if (member->IsNumber()) numbers.push_back(member->GetNumberAsDouble());
  for (int k = 0; k < static_cast<int>(member->ArrayLen()); ++k) {
    if (member->Get(k).IsNumber()) numbers.push_back(member->Get(k).GetNumberAsDouble());
  }
  if (numbers.size() != otherwise.size()) fail("{} needs {} numbers", key, otherwise.size());
  return numbers;
}

int index_or(const tinygltf::Value* object, const std::string& key, int otherwise) {
  const tinygltf::Value* const member = find_member(object, key);
  if (member == nullptr) return otherwise;
  if (!member->IsInt()) fail("{} must be an index", key);
  return member->GetNumberAsInt();
}

}  // namespace pinhole
