#include "cli/shell/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "os/file.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string fingerprint(const LoadedJob& loaded, const SceneOptions& options,
                        fs::file_time_type loading_began) {
  const Job& job = loaded.job;
  // The extension decides how a model is read, and which way is up.
  std::string summary =
      fmt::format("pinhole {}\n{}view={}\ninput={}\n", PINHOLE_VERSION, pixel_options_text(options),
                  job.view, job.piped_text ? ".json" : extension_of(job.input));
  if (job.piped_text) summary += digest(*job.piped_text);
  for (const fs::path& file : loaded.files) {
    try {
      summary += digest(as_text(read_file(file, UINT64_MAX)));
    } catch (const Error&) {
      summary += "unreadable";  // A texture that the model is drawn without.
    }
    std::error_code error;
    const fs::file_time_type changed = fs::last_write_time(file, error);
    if (changed > loading_began && changed <= fs::file_time_type::clock::now()) {
      fail("{}: changed while it was being read; run again", file.string());
    }
  }
  return digest(summary);
}

}  // namespace pinhole::cli
