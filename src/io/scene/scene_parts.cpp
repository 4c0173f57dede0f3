#include "io/scene/scene_parts.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "io/images/png_chunks.hpp"
#include "io/models/encoded_texture.hpp"
#include "io/models/model_file.hpp"
#include "os/file.hpp"
#include "pinhole/image_io.hpp"
#include "scene/objects/builtin_meshes.hpp"

namespace pinhole {
namespace fs = std::filesystem;

fs::path referenced_path(const fs::path& folder, Json name) {
  std::string text = name.string();
  if (text.find('\0') != std::string::npos) name.fail("a file name holds a zero byte");
  std::ranges::replace(text, '\\', '/');
  return folder / text;
}

template <class Loaded, class Load>
Loaded SceneParts::load_once(Json name, std::map<fs::path, Loaded>& loaded, const Load& load) {
  const fs::path path = referenced_path(folder, name);
  Loaded& entry = loaded[real_path(path)];
  if (!entry) entry = naming(name, [&] { return load(path); });
  return entry;
}

ModelPtr SceneParts::model(Json name) {
  return load_once(name, models_, [&](const fs::path& path) {
    ModelAccess access{options_.allowed_folders, options_.reads_textures, shared_};
    access.folders.push_back(folder.empty() ? "." : folder);
    ModelPtr loaded = std::make_shared<Model>(load_model(path, access));
    scene_.files.insert(scene_.files.end(), loaded->files.begin(), loaded->files.end());
    scene_.warnings.insert(scene_.warnings.end(), loaded->warnings.begin(), loaded->warnings.end());
    scene_.notes.insert(scene_.notes.end(), loaded->notes.begin(), loaded->notes.end());
    return loaded;
  });
}

TexturePtr SceneParts::texture(Json name) {
  return load_once(name, textures_, [&](const fs::path& path) {
    scene_.files.push_back(path);
    const Bytes file = read_file(path, kMaxImageFileBytes);
    shared_->budget.count_texels(encoded_texture_size(path.string(), file).area(), file.size());
    return encoded_texture(path.string(), file, JpegDecoder::stb);
  });
}

EnvironmentPtr SceneParts::environment(Json name) {
  return load_once(name, environments_, [&](const fs::path& path) {
    scene_.files.push_back(path);
    return load_environment(path);
  });
}

ObjectShape SceneParts::mesh(Json name) const {
  const std::string& text = name.string();
  if (const auto named = meshes.find(text); named != meshes.end()) return named->second;
  if (std::ranges::count(kBuiltinMeshNames, text) > 0) return text;
  std::vector<std::string_view> names(kBuiltinMeshNames.begin(), kBuiltinMeshNames.end());
  for (const auto& known : meshes) names.emplace_back(known.first);
  name.fail("unknown mesh {}; {}", in_quotes(text),
            is_model_file(text) ? "name a file with 'model'" : suggestion(text, names));
}

}  // namespace pinhole
