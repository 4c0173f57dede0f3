#include "io/datasets/pass_files.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "io/datasets/json_string.hpp"
#include "os/file.hpp"
#include "os/read_log.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(glm::vec3) == 3 * sizeof(float));

constexpr std::string_view kNormalSuffix = ".normal.npy";
constexpr std::string_view kIdSuffix = ".id.png";
constexpr std::string_view kNamesSuffix = ".id.json";

/// The length of every .npy header here. Each file is written and hashed as a head of this length
/// and the rest, so that an array need not be copied behind its header.
constexpr std::size_t kHeadBytes = 128;

struct Contents {
  std::string_view head;
  std::string_view rest;
};

Contents in_two(std::string_view bytes) {
  const std::size_t cut = std::min(bytes.size(), kHeadBytes);
  return {bytes.substr(0, cut), bytes.substr(cut)};
}

/// NumPy's format 1.0: a signature, the length of the rest in two bytes, and a padded dictionary.
std::string npy_header(Size size, std::string_view last_axis) {
  constexpr std::size_t kLead = 10;
  return fmt::format(
      "{}NUMPY{}{}{}{}{:<{}}\n", '\x93', '\1', '\0', static_cast<char>(kHeadBytes - kLead), '\0',
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}{}), }}", size.height,
                  size.width, last_axis),
      kHeadBytes - kLead - 1);
}

template <class T>
std::string_view memory_of(const Buffer<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string names_json(const IdNames& names) {
  std::string text = "{";
  for (const auto& [id, name] : names) {
    text += fmt::format("{}\n  \"{}\": {}", text.size() > 1 ? "," : "", id, json_string(name));
  }
  return text + "\n}\n";
}

template <class Save>
void for_each_pass_file(const Passes& passes, const IdNames& names, const Save& save) {
  if (!passes.depth.empty()) {
    save(kDepthSuffix, {npy_header(passes.size, ""), memory_of(passes.depth)});
  }
  if (!passes.normal.empty()) {
    save(kNormalSuffix, {npy_header(passes.size, ", 3"), memory_of(passes.normal)});
  }
  if (passes.id.empty()) return;
  save(kIdSuffix, in_two(as_text(encode_grey16_png(passes.size, passes.id))));
  save(kNamesSuffix, in_two(names_json(names)));
}

void write_contents(const fs::path& path, Contents contents) {
  PendingFile file(path);
  file.append(as_bytes(contents.head));
  file.append(as_bytes(contents.rest));
  file.commit();
}

std::string line_for(std::string_view suffix, Contents contents) {
  return fmt::format("{} {}\n", suffix,
                     digest_of(digest_of(contents.head) + digest_of(contents.rest)));
}

}  // namespace

std::vector<std::string_view> pass_suffixes(PassChoice choice) {
  std::vector<std::string_view> suffixes;
  if (choice.depth) suffixes.push_back(kDepthSuffix);
  if (choice.normal) suffixes.push_back(kNormalSuffix);
  if (choice.id) suffixes.insert(suffixes.end(), {kIdSuffix, kNamesSuffix});
  return suffixes;
}

fs::path pass_path(fs::path image, std::string_view suffix) {
  return image.replace_extension(suffix);
}

void save_passes(const Passes& passes, const IdNames& names, const fs::path& image) {
  for_each_pass_file(passes, names, [&](std::string_view suffix, Contents contents) {
    write_contents(pass_path(image, suffix), contents);
  });
}

std::string save_and_list_passes(const Passes& passes, const IdNames& names,
                                 const fs::path& image) {
  std::string list;
  for_each_pass_file(passes, names, [&](std::string_view suffix, Contents contents) {
    write_contents(pass_path(image, suffix), contents);
    list += line_for(suffix, contents);
  });
  return list;
}

bool is_as_listed(std::string_view list, const fs::path& image, std::string_view suffix) {
  constexpr std::uint64_t kLargest = kHeadBytes + sizeof(glm::vec3) * kMaxImageSide * kMaxImageSide;
  if (list.find(suffix) == std::string_view::npos) return false;
  try {
    const Bytes bytes = read_file(pass_path(image, suffix), kLargest);
    return list.find(line_for(suffix, in_two(as_text(bytes)))) != std::string_view::npos;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace pinhole
