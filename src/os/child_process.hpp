#pragma once

#include <string>
#include <vector>

#include "os/file.hpp"

namespace pinhole {

/// A run of a program on PATH, without a shell. It is killed if destroyed before `finish`.
/// Failures throw Error with the program's own words.
class ChildProcess {
 public:
  /// `arguments` start with the program's name. It finds what is written on its standard input,
  /// and `side_input` at descriptor 3. `if_missing` is the error where there is no such program.
  ChildProcess(std::vector<std::string> arguments, std::span<const std::uint8_t> side_input,
               std::string_view if_missing);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  void write(std::span<const std::uint8_t> bytes);
  /// Ends the input, waits, and returns the program's standard output, up to 64 kB.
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

  std::string name_;
  Descriptor input_;
  /// Files in memory: unlike pipes, they never make the program wait for us.
  Descriptor output_;
  Descriptor messages_;
  int process_ = 0;
};

}  // namespace pinhole
