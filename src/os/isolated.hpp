#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "os/file.hpp"

namespace pinhole {

/// What isolated work may use.
struct Allowance {
  std::uint64_t cpu_seconds;  ///< Work that waits instead is given ten times as long.
  std::uint64_t memory_bytes;
};

/// Takes a question and gives its answer.
using Exchange = std::function<Bytes(std::span<const std::uint8_t>)>;

/// Runs `work` in a copy of this process, and returns its result or throws its Error. If it
/// crashes or outruns its allowance, the Error starts with `name`.
///
/// The copy has one thread, so `work` must not run anything in parallel or wait for a lock of this
/// process. It can open no file. What it asks goes to `answer`, which runs in the caller's thread.
Bytes run_isolated(std::string_view name, const Allowance& allowance,
                   const std::function<Bytes(const Exchange& ask)>& work, const Exchange& answer);

}  // namespace pinhole
