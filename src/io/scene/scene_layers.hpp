#pragma once

#include <deque>
#include <filesystem>
#include <functional>

#include "io/scene/json.hpp"
#include "os/file.hpp"

namespace pinhole {

/// A scene's JSON and that of the files which it extends.
class SceneLayers {
 public:
  struct Layer {
    Json root;  ///< An object, once `follow_extends` has passed.
    std::filesystem::path folder;
    std::filesystem::path file;  ///< Empty for the first.
  };

  /// The text must outlive it. Throws Error unless that is JSON.
  SceneLayers(std::string_view json, const std::filesystem::path& folder);

  /// Reads the files that it extends. If that throws Error, those before the fault are there.
  void follow_extends();

  /// The scene itself, then what it extends, and so on.
  const std::deque<Layer>& layers() const { return layers_; }
  /// The files of all but the first, and one that could not be read.
  const std::vector<std::filesystem::path>& files() const { return files_; }

  /// Runs `work`. An Error from it gets the layer's file in front.
  static void within(const Layer& layer, const std::function<void()>& work);
  /// Whether no layer before this one has the key.
  bool decides(const Layer& layer, std::string_view key) const;

 private:
  void add(std::string_view json, const std::filesystem::path& folder,
           const std::filesystem::path& file);

  std::deque<Bytes> texts_;
  std::deque<JsonDocument> documents_;
  std::deque<Layer> layers_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace pinhole
