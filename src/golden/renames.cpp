#include "golden/renames.hpp"

#include <algorithm>
#include <map>

#include "golden/record/digests.hpp"
#include "golden/record_changes.hpp"
#include "pinhole/error.hpp"

namespace pinhole {

GoldenNames find_renames(std::vector<JobOutcome>& outcomes, const CheckContext& context) {
  const CheckRequest& request = context.request;
  GoldenNames renamed;
  if (std::ranges::all_of(outcomes,
                          [](const JobOutcome& outcome) { return outcome.newcomers.empty(); })) {
    return renamed;
  }
  std::multimap<std::uint64_t, std::pair<std::string, Record>> orphans;
  for (const std::string& name : context.index.orphans) {
    try {
      if (auto golden = context.files.load(name)) {
        orphans.emplace(pixels_digest(golden->picture.image),
                        std::pair(name, std::move(golden->record)));
      }
    } catch (const Error&) {
      continue;  // It stays an orphan.
    }
  }
  for (JobOutcome& outcome : outcomes) {
    for (const Newcomer& newcomer : outcome.newcomers) {
      const auto twin = orphans.lower_bound(newcomer.pixels_digest);
      if (twin == orphans.end() || twin->first != newcomer.pixels_digest) continue;
      const auto& [name, record] = twin->second;
      Finding& finding = outcome.findings[newcomer.finding];
      finding.verdict = Verdict::renamed;
      finding.renamed_from = name;
      finding.message.clear();
      finding.changes = content_changes(record, newcomer.record, {}).words;
      const std::vector<std::int64_t> frames =
          changed_frames(record.frames, newcomer.record.frames);
      if (!frames.empty()) finding.changes.push_back(frames_in_words(frames) + " changed");
      const bool is_moved = request.update && !request.allow_orphans && request.shard.number == 1;
      if (is_moved) context.files.remove(name);
      if (is_moved || !request.update) renamed.insert(name);
      orphans.erase(twin);
    }
  }
  return renamed;
}

}  // namespace pinhole
