#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/model_checks.hpp"

namespace pinhole::test {

/// A document that starts as one triangle, with accessor 0 as its positions.
class Gltf {
 public:
  Gltf() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Adds an accessor with a buffer view of its own.
  template <class T>
  Gltf& add(const char* type, int count, std::initializer_list<T> numbers) {
    const int code =
        std::is_same_v<T, float> ? 5126 : (sizeof(T) == 1 ? 5120 : 5122) + std::is_unsigned_v<T>;
    return add_view(bytes_of(numbers)).add_accessor(type, count, code);
  }
  Gltf& add_view(const std::string& bytes);

  /// `place` is a JSON pointer, in which "@" stands for the primitive.
  Gltf& set(std::string place, std::string_view value);

  std::string glb() const;
  Model load() const { return test::load("a.glb", glb()); }
  void check_refused(std::string_view cause) const { test::check_refused("a.glb", glb(), cause); }

  /// A clip with keys at 1 s and 3 s, whose values are the latest accessor.
  ModelClip clip(int node, std::string_view path, std::string_view interpolation);

 private:
  Gltf& add_accessor(const char* type, int count, int code);

  std::vector<std::pair<std::string, std::string>> settings_;
  std::string buffer_;
  int views_ = 0;
  int accessors_ = 0;
};

}  // namespace pinhole::test
