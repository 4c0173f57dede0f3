#pragma once

#include <mutex>
#include <string>

#include "pinhole/batch.hpp"

// Calling the Callbacks that are set.
namespace pinhole {

/// Throws the message as an Error under `strict`.
void warn(const RunOptions& run, const std::string& message);
/// A warning that `strict` lets pass, about something that may well be meant.
void advise(const RunOptions& run, const std::string& message);
void note(const RunOptions& run, const std::string& message);
void report_error(const RunOptions& run, const std::string& message);
/// Throws Error if the caller wants to stop.
void stop_if_asked(const RunOptions& run);
/// Throws Error if nothing takes the bytes.
void write_stream(const RunOptions& run, std::span<const std::uint8_t> bytes);

/// One stretch of work, which lasts as long as this object.
class ProgressCount {
 public:
  /// `unit` is a plural, and must outlive this.
  ProgressCount(const RunOptions& run, std::size_t total, std::string_view unit);
  ~ProgressCount();

  /// Safe to call from several threads.
  void advance();

 private:
  void send() const;

  const Callbacks& callbacks_;
  ProgressReport report_;
  std::mutex mutex_;
};

}  // namespace pinhole
