#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "os/file.hpp"

namespace pinhole {

inline constexpr std::uint64_t kMaxModelFileBytes = std::uint64_t{16} << 30;
inline constexpr std::uint64_t kMaxGltfBytes = UINT32_MAX;  ///< tinygltf counts in 32 bits.

/// One of a material's texture maps. The material must stay where it is until it is loaded.
struct TextureSlot {
  Material* material;
  MapSlot map;
};

/// What a reader needs beyond the model's own bytes: the files that it refers to, its textures,
/// and a place for warnings.
class References {
 public:
  /// Without a folder no file is ever found.
  explicit References(std::optional<std::filesystem::path> folder = {})
      : folder_(std::move(folder)) {}

  /// The local regular file that `name` stands for, from `base` or else the model's folder.
  /// Quotes, backslashes and other letter case are forgiven, and a path that leads nowhere is
  /// tried as its last part alone, since exporters write the paths of their own machine.
  std::optional<std::filesystem::path> find(std::string_view name,
                                            const std::filesystem::path& base = {});
  /// Reads a file and lists it among the model's.
  Bytes read(const std::filesystem::path& path, std::uint64_t max_bytes = kMaxModelFileBytes);

  /// A repeated warning is given once.
  void warn(const std::string& message);

  /// Asks for the image of a map that is otherwise set up.
  void want_texture_file(TextureSlot slot, std::string_view name,
                         const std::filesystem::path& base = {});
  /// Likewise for an image held in the model, told from others by its name.
  void want_texture_bytes(TextureSlot slot, const std::string& name,
                          std::span<const std::uint8_t> encoded);
  /// Decodes each wanted image once, in parallel. A map whose image fails is reset, with a warning.
  void load_textures();

  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct WantedImage {
    std::optional<std::span<const std::uint8_t>> encoded;  ///< Unset for a file.
    std::vector<TextureSlot> slots;
  };

  std::optional<std::filesystem::path> find_in_any_case(std::filesystem::path folder,
                                                        const std::filesystem::path& relative);
  void list_file(const std::filesystem::path& path);

  std::optional<std::filesystem::path> folder_;
  /// For each folder that was searched, its entries by their names in lower case.
  std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;
  std::map<std::string, WantedImage> wanted_;
  std::vector<std::filesystem::path> files_;
  std::set<std::filesystem::path> listed_files_;
  std::vector<std::string> warnings_;
};

}  // namespace pinhole
