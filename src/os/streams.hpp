#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// The standard streams.
namespace pinhole {

bool output_is_terminal();
bool errors_go_to_terminal();

/// Writes to standard output at once, past its buffer. Throws Error with the cause.
void write_standard_output(std::span<const std::uint8_t> bytes);
/// Writes to standard error. Both streams may share a pipe, so buffered output goes first.
void write_standard_error(std::string_view text);

/// Lets a pipe take a frame in fewer turns between writer and reader. Does nothing to a file.
void widen_pipe(int descriptor);
void widen_standard_output();

}  // namespace pinhole
