#ifdef PINHOLE_ASSIMP
#include "io/models/assimp_library.hpp"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>

#include <cstring>
#include <list>
#include <mutex>

#include "base/fail.hpp"

namespace pinhole {
namespace {

AssimpLibrary load_library() {
  void* const handle = dlopen(PINHOLE_ASSIMP_SONAME, RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) fail("this format needs Assimp, which cannot be loaded: {}", dlerror());
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (function == nullptr) fail("{} lacks {}", PINHOLE_ASSIMP_SONAME, name);
  };
  AssimpLibrary library{};
  bind(library.import_file, "aiImportFileEx");
  bind(library.release, "aiReleaseImport");
  bind(library.last_error, "aiGetErrorString");
  bind(library.attach_log, "aiAttachLogStream");
  bind(library.detach_log, "aiDetachLogStream");
  bind(library.color, "aiGetMaterialColor");
  bind(library.floats, "aiGetMaterialFloatArray");
  bind(library.integers, "aiGetMaterialIntegerArray");
  bind(library.text, "aiGetMaterialString");
  return library;
}

/// A read-only file in memory.
struct MemoryFile : aiFile {
  explicit MemoryFile(std::span<const std::uint8_t> contents) : aiFile{}, bytes(contents) {
    ReadProc = [](aiFile* base, char* out, std::size_t size, std::size_t count) {
      auto& file = *static_cast<MemoryFile*>(base);
      count = size == 0 ? 0 : std::min(count, (file.bytes.size() - file.place) / size);
      std::copy_n(file.bytes.begin() + file.place, count * size, out);
      file.place += count * size;
      return count;
    };
    SeekProc = [](aiFile* base, std::size_t offset, aiOrigin from) {
      auto& file = *static_cast<MemoryFile*>(base);
      offset += from == aiOrigin_SET ? 0 : from == aiOrigin_CUR ? file.place : file.bytes.size();
      if (offset > file.bytes.size()) return aiReturn_FAILURE;
      file.place = offset;
      return aiReturn_SUCCESS;
    };
    TellProc = [](aiFile* base) { return static_cast<MemoryFile*>(base)->place; };
    FileSizeProc = [](aiFile* base) { return static_cast<MemoryFile*>(base)->bytes.size(); };
  }

  std::span<const std::uint8_t> bytes;
  std::size_t place = 0;
};

struct FileSystem : aiFileIO {
  FileSystem(std::span<const std::uint8_t> model, std::string name, References& others)
      : aiFileIO{}, model_bytes(model), model_name(std::move(name)), references(others) {
    OpenProc = [](aiFileIO* base, const char* path, const char* /*mode*/) -> aiFile* {
      return static_cast<FileSystem*>(base)->open(path);
    };
    CloseProc = [](aiFileIO* /*base*/, aiFile* /*file*/) {};
  }

  MemoryFile* open(const std::string& name) {
    if (name == model_name) return &opened.emplace_back(model_bytes);
    const std::optional<std::filesystem::path> path = references.find(name);
    if (!path) return nullptr;
    if (!contents.contains(*path)) contents[*path] = references.read(*path);
    return &opened.emplace_back(contents[*path]);
  }

  std::span<const std::uint8_t> model_bytes;
  std::string model_name;
  References& references;
  std::map<std::filesystem::path, Bytes> contents;
  std::list<MemoryFile> opened;
};

/// Assimp only logs some faults, and carries on. A line reads "Error, T0: cause".
void keep_errors(const char* line, char* errors) {
  const std::string_view text = line;
  if (!text.starts_with("Error")) return;
  // Sound files draw these, and they leave the picture as it is.
  for (const char* harmless : {"no material assigned", "ignoring additional", "animation"}) {
    if (text.find(harmless) != std::string_view::npos) return;
  }
  const std::string_view cause = text.substr(text.find(": ") + 2);
  reinterpret_cast<std::vector<std::string>*>(errors)->emplace_back(
      cause.substr(0, cause.find('\n')));
}

}  // namespace

const AssimpLibrary& AssimpLibrary::get() {
  static const AssimpLibrary library = load_library();
  return library;
}

std::shared_ptr<const aiScene> AssimpLibrary::import(std::span<const std::uint8_t> bytes,
                                                     const std::string& file_name,
                                                     References& references) const {
  // Assimp keeps its log and its last error in globals.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  FileSystem files(bytes, file_name, references);
  std::vector<std::string> errors;
  const aiLogStream log{keep_errors, reinterpret_cast<char*>(&errors)};
  attach_log(&log);
  constexpr unsigned kSteps =
      aiProcess_ValidateDataStructure | aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
  const aiScene* const scene = import_file(file_name.c_str(), kSteps, &files);
  detach_log(&log);
  if (scene == nullptr) fail("Assimp cannot read it: {}", last_error());
  for (const std::string& error : errors) references.warn("Assimp: " + error);
  return {scene, [release = release](const aiScene* finished) {
            const std::lock_guard release_lock(mutex);
            release(finished);
          }};
}

}  // namespace pinhole
#endif
