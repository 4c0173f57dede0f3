#pragma once

#include <string>

namespace pinhole {

/// A library that is loaded when it is first needed, so that other runs do not wait for it. It
/// stays loaded.
class SharedLibrary {
 public:
  /// Throws Error if it cannot be loaded.
  explicit SharedLibrary(std::string soname);

  /// Throws Error if the library has no such function.
  template <class Function>
  Function* symbol(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  std::string soname_;
  void* handle_;
};

}  // namespace pinhole
