#pragma once

#include <libdeflate.h>

#include <memory>
#include <new>

namespace pinhole {

using Inflater = std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>;

inline Inflater make_inflater() {
  Inflater inflater(libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return inflater;
}

}  // namespace pinhole
