#pragma once

#include <stdexcept>

namespace pinhole {

/// Bad input or a failed operation. The message is written for users and names the place.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pinhole
