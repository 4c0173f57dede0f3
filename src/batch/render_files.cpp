#include <algorithm>
#include <map>
#include <mutex>

#include "batch/batch.hpp"
#include "batch/image_output.hpp"
#include "batch/painter.hpp"
#include "batch/protected_files.hpp"
#include "os/paths.hpp"
#include "pinhole/batch.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// One input's own files are checked as it loads. In a batch, an output that exists already could
/// belong to another input.
void check_batch_outputs(const std::vector<Job>& jobs, const std::vector<fs::path>& outputs) {
  if (jobs.front().input == jobs.back().input || std::ranges::all_of(outputs, is_absent)) return;
  const ProtectedFiles inputs(jobs);
  for (const fs::path& output : outputs) inputs.check(output);
}

}  // namespace

RenderResult render_files(const std::vector<Job>& jobs, const RenderRequest& request,
                          const RunOptions& run) {
  const std::vector<Job> share = jobs_of_shard(jobs, request.shard);
  if (share.empty()) return {};
  // Planned for all the jobs, so that every shard refuses the same things.
  const std::vector<fs::path> planned = plan_outputs(jobs, request.output);
  const std::vector<fs::path> outputs =
      share.size() == jobs.size() ? planned : plan_outputs(share, request.output);
  check_batch_outputs(jobs, outputs);

  RenderResult result{share.size()};
  std::mutex noting;
  result.errors = for_each_job(share, run, [&](std::size_t index, const LoadedJob& loaded) {
    {
      const std::scoped_lock lock(noting);
      result.files_read.insert(result.files_read.end(), loaded.files.begin(), loaded.files.end());
    }
    if (outputs[index] != "-") ProtectedFiles(loaded.files).check(outputs[index]);
    Painter painter(run);
    painter.paint_still(loaded, moment_of(request.moment, loaded, run));
    write_output(painter.image(), outputs[index], run);
  });
  std::erase(result.errors, std::string());
  return result;
}

}  // namespace pinhole
