#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// A golden's name is its path below their folder, without ".png": an input's name, then any view or
// variant after "@", then any frame after ".".
namespace pinhole {

using GoldenNames = std::set<std::string, std::less<>>;

/// "cube.0012"
std::string frame_name(std::string_view name, std::int64_t frame);
/// 12 for "cube.0012".
std::optional<std::int64_t> frame_in(std::string_view name);
/// "cube" for "cube.0012"; any other name as it is.
std::string_view without_frame(std::string_view name);
/// "gear.stl" for "gear.stl@top"; any other name as it is.
std::string_view without_view(std::string_view name);

/// Leaves out hidden files and links to folders. There are none if the folder does not exist.
GoldenNames list_goldens(const std::filesystem::path& folder);
/// Whether there is one of that name, or of a frame or a view of it.
bool has_golden(const GoldenNames& goldens, const std::string& name);

/// Which names have a scene or model in some folders. It asks the file system and not the jobs, so
/// that an input that is excluded or broken keeps its goldens.
class InputNames {
 public:
  explicit InputNames(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  bool contains(std::string_view name);
  /// The part of a golden's name that is an input's, if any is.
  std::optional<std::string_view> owner_of(std::string_view golden);

 private:
  struct Listing {
    std::set<std::string, std::less<>> names;
    bool is_out_of_reach = false;
  };

  Listing list(const std::filesystem::path& below) const;

  std::vector<std::filesystem::path> folders_;
  std::map<std::string, Listing, std::less<>> by_folder_;
};

}  // namespace pinhole
