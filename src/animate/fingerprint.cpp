#include "animate/fingerprint.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "view/option_table.hpp"

namespace pinhole {
namespace {

std::string digest_of_file(const std::filesystem::path& file, const ReadLog& log) {
  const std::set<std::string> digests = log.digests_of(file);
  if (digests.size() > 1) fail("{}: changed while it was being read; run again", file.string());
  if (!digests.empty()) return *digests.begin();
  // Not read by this process: a texture that the model is drawn without, or a file of Assimp's.
  try {
    return "unseen " + digest_of(as_text(read_file(file, UINT64_MAX)));
  } catch (const Error&) {
    return "unreadable";
  }
}

}  // namespace

std::string fingerprint(const LoadedJob& loaded, const ReadLog& log) {
  const Job& job = loaded.job;
  // The extension decides how a model is read, and which way is up.
  std::string summary = fmt::format("pinhole {}\n{}view={}\ninput={}\n", PINHOLE_VERSION,
                                    pixel_options_text(job.options), job.view,
                                    job.piped_text ? ".json" : extension_of(job.input));
  if (job.piped_text) summary += digest_of(*job.piped_text);
  for (const std::filesystem::path& file : loaded.files) summary += digest_of_file(file, log);
  return digest_of(summary);
}

}  // namespace pinhole
