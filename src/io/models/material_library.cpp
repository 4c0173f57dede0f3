#include "io/models/material_library.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/face_batch.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {

void MaterialLibrary::add_libraries(std::string_view names) {
  const auto report_missing = [&](std::string_view name) {
    references_.warn(
        fmt::format("material library {} was not found: drawing without it", in_quotes(name)));
    lacks_library_ = true;
  };
  if (const auto path = references_.find(names)) return add_library(*path);
  std::vector<std::string_view> words;
  for (TextCursor cursor(names); !cursor.at_line_end();) words.push_back(cursor.word());
  const auto is_found = [&](std::string_view word) { return references_.find(word).has_value(); };
  if (!words.empty() && std::ranges::none_of(words, is_found)) return report_missing(names);
  for (const std::string_view word : words) {
    if (const auto path = references_.find(word)) {
      add_library(*path);
    } else {
      report_missing(word);
    }
  }
}

void MaterialLibrary::add_library(const std::filesystem::path& path) {
  if (!libraries_.insert(path).second) return;
  const Bytes bytes = references_.read(path);
  MtlFile file = naming(path.string(), [&] { return read_mtl(bytes); });
  for (const std::string& fault : file.faults) {
    references_.warn(fmt::format("{}: {}: the statement is skipped", path.string(), fault));
  }
  for (auto& [name, definition] : file.materials) {
    entries_.try_emplace(name, Entry{std::move(definition), path.parent_path()});
    names_by_lower_case_.try_emplace(lower_case(name), name);
  }
}

int MaterialLibrary::use(std::string_view name) {
  const auto [known, is_new] = indices_.try_emplace(std::string(name), kNoMaterial);
  if (!is_new) return known->second;
  const std::string lower = lower_case(name);
  auto entry = entries_.find(known->first);
  if (entry == entries_.end() && names_by_lower_case_.contains(lower)) {
    entry = entries_.find(names_by_lower_case_[lower]);
  }
  if (entry == entries_.end()) {
    const bool means_none = lower.empty() || lower == "(null)" || lower == "none";
    if (!means_none && !lacks_library_) {
      references_.warn(
          fmt::format("material {} was not found: drawing without it", in_quotes(name)));
    }
    return kNoMaterial;
  }

  const auto& [definition, folder] = entry->second;
  Material& material = *used_.emplace_back(std::make_shared<Material>(definition.material));
  for (const MtlMaterial::Image& image : definition.images) {
    references_.want_texture_file({&material, image.map, image.use}, image.file_name, folder);
  }
  for (const std::string& warning : definition.warnings) references_.warn(warning);
  return known->second = static_cast<int>(used_.size()) - 1;
}

const std::vector<std::shared_ptr<Material>>& MaterialLibrary::load_used() {
  references_.load_textures();
  return used_;
}

}  // namespace pinhole
