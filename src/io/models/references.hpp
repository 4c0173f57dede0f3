#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/models/file_finder.hpp"
#include "io/models/model_file.hpp"
#include "io/models/texture_queue.hpp"
#include "model/model.hpp"
#include "os/file.hpp"

namespace pinhole {

inline constexpr std::uint64_t kMaxModelFileBytes = std::uint64_t{16} << 30;
inline constexpr std::uint64_t kMaxGltfBytes = UINT32_MAX;  ///< A GLB counts in 32 bits.

/// What a reader needs beyond the model's own bytes: the files that it refers to, its textures,
/// and a place for warnings.
class References {
 public:
  /// No file is ever found.
  References() = default;
  References(const std::filesystem::path& model, const ModelAccess& access)
      : finder_(FileFinder(model, access.folders)), reads_textures_(access.reads_textures) {
    if (access.shared) shared_ = access.shared;
  }

  /// See FileFinder::find, which throws Error for a file that the model may not read.
  std::optional<std::filesystem::path> find(std::string_view name,
                                            const std::filesystem::path& base = {});
  /// Reads a file and lists it among the model's.
  Bytes read(const std::filesystem::path& path, std::uint64_t max_bytes = kMaxModelFileBytes);

  /// For a reader to call before it makes room for data that is compressed, implied or repeated.
  /// Throws Error once the sum is out of all proportion to the files that were read. Safe
  /// to call from several threads.
  void count_unpacked(std::uint64_t bytes) { shared_->budget.count_unpacked(bytes); }

  /// A repeated warning is given once.
  void warn(const std::string& message);
  /// Likewise for what is not used though the model is drawn whole, which `--strict` lets pass.
  void note(const std::string& message);

  /// Asks for the image of a map that is otherwise set up.
  void want_texture_file(TextureSlot slot, std::string_view name,
                         const std::filesystem::path& base = {});
  /// Likewise for an image held in the model, told from others by its name.
  void want_texture_bytes(TextureSlot slot, const std::string& name,
                          std::span<const std::uint8_t> encoded);
  /// See TextureQueue::load. An image that fails gives a warning.
  void load_textures(JpegDecoder jpeg = JpegDecoder::stb);

  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void list_file(const std::filesystem::path& path);

  std::optional<FileFinder> finder_;
  bool reads_textures_ = true;
  std::shared_ptr<SharedLoads> shared_ = std::make_shared<SharedLoads>();
  TextureQueue textures_;
  std::vector<std::filesystem::path> files_;
  std::set<std::filesystem::path> listed_files_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
};

}  // namespace pinhole
