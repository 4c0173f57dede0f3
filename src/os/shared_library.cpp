#include "os/shared_library.hpp"

#include <dlfcn.h>

#include <utility>

#include "base/fail.hpp"

namespace pinhole {

SharedLibrary::SharedLibrary(std::string soname)
    : soname_(std::move(soname)), handle_(dlopen(soname_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail("a library that this needs cannot be loaded: {}", dlerror());
}

void* SharedLibrary::address_of(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) fail("{} lacks {}", soname_, name);
  return address;
}

}  // namespace pinhole
