#include "os/paths.hpp"

#include "base/fail.hpp"

namespace pinhole {
namespace fs = std::filesystem;

std::set<std::string> files_below(const fs::path& folder, fs::directory_options links) {
  std::set<std::string> files;
  fs::path reached = folder;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, links)) {
      reached = entry.path();
      if (!entry.is_directory()) files.insert(reached.lexically_relative(folder).string());
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot list: {}", reached.string(), error.code().message());
  }
  return files;
}

void for_each_name(const fs::path& folder, const std::function<void(const std::string&)>& visit) {
  std::error_code error;
  for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end;
       entry.increment(error)) {
    visit(entry->path().filename().string());
  }
}

bool is_absent(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() == fs::file_type::not_found;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return path != "-" && fs::is_directory(path, ignored);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto resolved = [](const fs::path& of) {
    return (fs::weakly_canonical(fs::absolute(of)) / "").string();
  };
  return resolved(path).starts_with(resolved(folder));
}

}  // namespace pinhole
