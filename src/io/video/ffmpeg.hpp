#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "os/file.hpp"

namespace pinhole {

/// Lets a pipe take a frame in fewer turns between writer and reader. Does nothing to a file.
void widen_pipe(int descriptor);

/// A run of the ffmpeg on PATH, without a shell. It is killed if destroyed before `finish`.
/// Failures throw Error with ffmpeg's own words. The caller must be ignoring SIGPIPE.
class Ffmpeg {
 public:
  /// ffmpeg finds what is written at "pipe:0", and `side_input` at "pipe:3".
  explicit Ffmpeg(std::vector<std::string> arguments,
                  std::span<const std::uint8_t> side_input = {});
  ~Ffmpeg();
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  void write(std::span<const std::uint8_t> bytes);
  /// Ends the input, waits, and returns what ffmpeg sent to "pipe:1", up to 64 kB.
  Bytes finish();

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    explicit Descriptor(int number) { reset(number); }
    ~Descriptor() { close(); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int number() const { return number_; }
    /// Throws Error, with the cause in errno, for a negative number.
    void reset(int number);
    void close();

   private:
    int number_ = -1;
  };

  Descriptor input_;
  /// Files in memory: unlike pipes, they never make ffmpeg wait for us.
  Descriptor output_;
  Descriptor messages_;
  pid_t process_ = 0;
};

}  // namespace pinhole
