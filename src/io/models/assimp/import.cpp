#include "io/models/assimp/import.hpp"

#include "base/fail.hpp"

#ifdef PINHOLE_ASSIMP
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <list>
#include <map>
#include <new>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "io/models/assimp/collada_text.hpp"
#include "io/models/assimp/copy_scene.hpp"
#include "os/isolated.hpp"
#include "os/shared_library.hpp"

namespace pinhole {
namespace {

/// The part of Assimp's C interface that we use. Linking the library would add 1.5 ms to every
/// start of the program.
struct AssimpLibrary {
  SharedLibrary library{PINHOLE_ASSIMP_SONAME};
  decltype(&aiImportFileExWithProperties) import_file =
      library.symbol<decltype(aiImportFileExWithProperties)>("aiImportFileExWithProperties");
  decltype(&aiCreatePropertyStore) make_settings =
      library.symbol<decltype(aiCreatePropertyStore)>("aiCreatePropertyStore");
  decltype(&aiSetImportPropertyInteger) set =
      library.symbol<decltype(aiSetImportPropertyInteger)>("aiSetImportPropertyInteger");
  decltype(&aiGetErrorString) last_error =
      library.symbol<decltype(aiGetErrorString)>("aiGetErrorString");
  decltype(&aiAttachLogStream) attach_log =
      library.symbol<decltype(aiAttachLogStream)>("aiAttachLogStream");
};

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

/// Asks for a file by its name. The answer is its bytes, and empty if there is none.
struct FileSystem : aiFileIO {
  FileSystem(std::span<const std::uint8_t> model, std::string name, const Exchange& exchange)
      : aiFileIO{}, model_bytes(model), model_name(std::move(name)), ask(exchange) {
    OpenProc = [](aiFileIO* base, const char* path, const char* /*mode*/) -> aiFile* {
      return static_cast<FileSystem*>(base)->open(path);
    };
    CloseProc = [](aiFileIO* /*base*/, aiFile* /*file*/) {};
  }

  MemoryFile* open(const std::string& name) {
    if (name == model_name) return &opened.emplace_back(model_bytes);
    if (!contents.contains(name)) contents[name] = ask(as_bytes(name));
    return contents[name].empty() ? nullptr : &opened.emplace_back(contents[name]);
  }

  std::span<const std::uint8_t> model_bytes;
  std::string model_name;
  const Exchange& ask;
  std::map<std::string, Bytes> contents;
  std::list<MemoryFile> opened;
};

/// Nothing is freed, since the process ends next.
Bytes import_here(const AssimpLibrary& assimp, std::span<const std::uint8_t> bytes,
                  const std::string& name, const Exchange& ask) {
  using Lines = std::set<std::string>;
  Lines log;
  const bool is_collada = has_extension(name, ".dae");
  const std::string text = is_collada ? plain_collada(bytes, log) : "";
  FileSystem files(is_collada ? as_bytes(text) : bytes, name, ask);
  const aiLogStream stream{
      [](const char* line, char* lines) { reinterpret_cast<Lines*>(lines)->emplace(line); },
      reinterpret_cast<char*>(&log)};
  assimp.attach_log(&stream);
  aiPropertyStore* const settings = assimp.make_settings();
  // Embedded textures go by number: their names may be alike, or too long for Assimp.
  assimp.set(settings, AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, 1);
  // Assimp's validation refuses sound files for their lights and keyframes. We check what we use.
  constexpr unsigned kSteps = aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
  const aiScene* const scene = assimp.import_file(name.c_str(), kSteps, &files, settings);
  if (scene == nullptr) {
    const std::string_view cause = assimp.last_error();
    if (cause.ends_with("bad_alloc")) throw std::bad_alloc();
    if (as_text(bytes).substr(0, 12).ends_with("LWOB")) {
      fail("Assimp cannot read this file of LightWave 5 or earlier: {}", cause);
    }
    fail("Assimp cannot read it: {}", cause);
  }
  ImportedScene copy = copy_scene(*scene);
  copy.log.assign(log.begin(), log.end());
  return pack(std::move(copy));
}

}  // namespace

ImportedScene import_with_assimp(std::span<const std::uint8_t> bytes, const std::string& file_name,
                                 References& references) {
  static const AssimpLibrary assimp;
  constexpr std::uint64_t kMebibyte = 1 << 20;
  const Allowance allowance{.cpu_seconds = 10 + 3 * bytes.size() / kMebibyte,
                            .memory_bytes = 2048 * kMebibyte + 200 * bytes.size()};
  const auto work = [&](const Exchange& ask) { return import_here(assimp, bytes, file_name, ask); };
  const auto answer = [&](std::span<const std::uint8_t> name) {
    const std::optional<std::filesystem::path> path = references.find(as_text(name));
    return path ? references.read(*path) : Bytes();
  };
  return unpack_scene(run_isolated("Assimp", allowance, work, answer));
}

}  // namespace pinhole

#else

pinhole::ImportedScene pinhole::import_with_assimp(std::span<const std::uint8_t> /*bytes*/,
                                                   const std::string& /*file_name*/,
                                                   References& /*references*/) {
  fail(
      "this format needs Assimp, and pinhole was built without it: build with "
      "-DPINHOLE_ASSIMP=ON, or convert the file to glTF, OBJ, STL, PLY or 3MF");
}

#endif
