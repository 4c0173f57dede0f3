#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/models/mtl_reader.hpp"
#include "io/models/references.hpp"

namespace pinhole {

/// The materials that an OBJ file can use, and those that it does.
class MaterialLibrary {
 public:
  explicit MaterialLibrary(References& references) : references_(references) {}

  /// `names` is one file name that may hold spaces, or else several.
  void add_libraries(std::string_view names);
  /// The material's index among those used, or kNoMaterial, with a warning, if there is none.
  int use(std::string_view name);
  /// What `use` returned for the name. Safe to call from several threads.
  int index_of(std::string_view name) const { return indices_.find(name)->second; }
  /// The used materials, with their textures.
  const std::vector<std::shared_ptr<Material>>& load_used();

 private:
  struct Entry {
    MtlMaterial definition;
    std::filesystem::path folder;
  };

  void add_library(const std::filesystem::path& path);

  References& references_;
  std::set<std::filesystem::path> libraries_;
  bool lacks_library_ = false;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> names_by_lower_case_;
  std::map<std::string, int, std::less<>> indices_;
  std::vector<std::shared_ptr<Material>> used_;
};

}  // namespace pinhole
