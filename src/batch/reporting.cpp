#include "batch/reporting.hpp"

#include "base/fail.hpp"

namespace pinhole {

void warn(const RunOptions& run, const std::string& message) {
  if (run.strict) throw Error(message);
  advise(run, message);
}

void advise(const RunOptions& run, const std::string& message) {
  if (run.callbacks.on_warning) run.callbacks.on_warning(message);
}

void note(const RunOptions& run, const std::string& message) {
  if (run.callbacks.on_note) run.callbacks.on_note(message);
}

void report_error(const RunOptions& run, const std::string& message) {
  if (run.callbacks.on_error) run.callbacks.on_error(message);
}

void stop_if_asked(const RunOptions& run) {
  if (run.callbacks.should_stop && run.callbacks.should_stop()) fail("interrupted");
}

void write_stream(const RunOptions& run, std::span<const std::uint8_t> bytes) {
  if (!run.callbacks.on_stream) fail("the output - needs Callbacks::on_stream");
  run.callbacks.on_stream(bytes);
}

ProgressCount::ProgressCount(const RunOptions& run, std::size_t total, std::string_view unit)
    : callbacks_(run.callbacks), report_{0, total, unit} {
  send();
}

ProgressCount::~ProgressCount() {
  report_.is_over = true;
  send();
}

void ProgressCount::advance() {
  const std::scoped_lock lock(mutex_);
  ++report_.done;
  send();
}

void ProgressCount::send() const {
  if (callbacks_.on_progress) callbacks_.on_progress(report_);
}

}  // namespace pinhole
