#include "golden/golden_files.hpp"

#include "base/fail.hpp"
#include "batch/jobs.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;

GoldenFiles::GoldenFiles(const CheckRequest& request, const std::vector<Job>& jobs)
    : request_(request), jobs_(jobs), has_earlier_failures_(!is_absent(request.failures)) {}

fs::path GoldenFiles::path_of(std::string_view name) const {
  return request_.golden / (std::string(name) + ".png");
}

std::optional<Golden> GoldenFiles::load(std::string_view name) const {
  const fs::path path = path_of(name);
  if (is_absent(path)) return std::nullopt;
  std::vector<PngText> text;
  StoredImage picture = load_png(path, &text);
  return Golden{std::move(picture), naming(path.native(), [&] { return parse_record(text); })};
}

std::optional<Record> GoldenFiles::record_of(std::string_view name) const {
  const fs::path path = path_of(name);
  try {
    if (is_absent(path)) return std::nullopt;
    return parse_record(read_png_text(path));
  } catch (const Error&) {
    return std::nullopt;
  }
}

void GoldenFiles::write(std::string_view name, const Bytes& png) {
  check_replaceable(path_of(name));
  write_file_synced(path_of(name), png);
}

void GoldenFiles::remove(std::string_view name) {
  const fs::path path = path_of(name);
  check_replaceable(path);
  std::error_code error;
  fs::remove(path, error);
  if (error) fail("{}: cannot remove: {}", path.string(), error.message());
  leave_failure_images(std::string(name), {}, {});
}

void GoldenFiles::leave_failure_images(const std::string& name, const Bytes& actual,
                                       const Bytes& difference) {
  if (actual.empty() && !has_earlier_failures_) return;
  write_or_remove(request_.failures / (name + ".actual.png"), actual);
  write_or_remove(request_.failures / (name + ".diff.png"), difference);
}

void GoldenFiles::write_or_remove(const fs::path& path, const Bytes& png) {
  check_replaceable(path);
  if (!png.empty()) return write_file(path, png);
  std::error_code ignored;
  fs::remove(path, ignored);
}

void GoldenFiles::check_replaceable(const fs::path& path) {
  if (is_absent(path)) return;
  const std::scoped_lock lock(protected_files_mutex_);
  if (!protected_files_) {
    std::vector<Job> jobs = jobs_;
    if (jobs.front().input == jobs.back().input) {
      jobs.front().references = references_of(jobs.front());
    }
    protected_files_.emplace(jobs);
  }
  protected_files_->check(path);
}

bool GoldenFiles::can_be_golden(std::string_view name) {
  try {
    check_replaceable(path_of(name));
  } catch (const Error&) {
    return false;
  }
  return !is_within(path_of(name), request_.failures);
}

}  // namespace pinhole
