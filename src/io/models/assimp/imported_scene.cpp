#include "io/models/assimp/imported_scene.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "base/fail.hpp"

namespace pinhole {
namespace {

struct Packer {
  void move(const void* from, std::size_t size) {
    append(bytes, {static_cast<const std::uint8_t*>(from), size});
  }
  void expect(std::size_t /*count*/) const {}

  Bytes bytes;
};

struct Unpacker {
  void move(void* to, std::size_t size) {
    expect(size);
    std::copy_n(rest.data(), size, static_cast<std::uint8_t*>(to));
    rest = rest.subspan(size);
  }
  /// Also bounds the length of a list, since each element takes a byte at least.
  void expect(std::size_t count) const {
    if (count > rest.size()) fail("Assimp's result is damaged");
  }

  std::span<const std::uint8_t> rest;
};

/// One function both packs and unpacks, so that the two cannot disagree.
template <class Mover, class T>
void transfer(Mover& mover, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    mover.move(&value, sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (transfer(mover, field), ...); }, value.fields());
  } else {
    std::size_t size = value.size();
    transfer(mover, size);
    mover.expect(size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (size > 0) mover.move(value.data(), size * sizeof(typename T::value_type));
    } else {
      for (auto& element : value) transfer(mover, element);
    }
  }
}

}  // namespace

Bytes pack(ImportedScene scene) {
  Packer packer;
  transfer(packer, scene);
  return std::move(packer.bytes);
}

ImportedScene unpack_scene(std::span<const std::uint8_t> bytes) {
  Unpacker unpacker{bytes};
  ImportedScene scene;
  transfer(unpacker, scene);
  return scene;
}

}  // namespace pinhole
