#pragma once

#include <array>
#include <functional>
#include <type_traits>

#include "io/scene/keys.hpp"
#include "io/scene/scene_parts.hpp"
#include "io/scene/transform_reader.hpp"
#include "io/scene/value_reader.hpp"

// Lists of keys that also read their values into a struct.
namespace pinhole {

/// How a file holds a T: its `type`, and `read(Json, SceneParts&)`.
template <class T>
struct Stored;

template <ValueType const& kType, auto kRead>
struct StoredPlainly {
  static constexpr ValueType type = kType;
  static auto read(Json json, SceneParts& /*parts*/) { return std::invoke(kRead, json); }
};
inline constexpr ValueType kBooleanType{R"("type": "boolean")"};
template <>
struct Stored<Number> : StoredPlainly<kNumberType, read_number> {};
template <>
struct Stored<Vector> : StoredPlainly<kVectorType, read_vector> {};
template <>
struct Stored<Paint> : StoredPlainly<kColorType, read_paint> {};
template <>
struct Stored<Transform> : StoredPlainly<kTransformType, read_transform> {};
template <>
struct Stored<std::string> : StoredPlainly<kStringType, &Json::string> {};
template <>
struct Stored<bool> : StoredPlainly<kBooleanType, &Json::boolean> {};

template <>
struct Stored<TexturePtr> {
  static constexpr ValueType type = kFileType;
  static TexturePtr read(Json json, SceneParts& parts) { return parts.texture(json); }
};

/// A struct with keys of its own.
template <class T, const KeyList& (*kKeys)(), T (*kRead)(Json, SceneParts&)>
struct StoredByKeys {
  static constexpr ValueType type{.keys = kKeys};
  static T read(Json json, SceneParts& parts) { return kRead(json, parts); }
};
template <auto kTable>
const KeyList& list_of() {
  return kTable();
}
/// A struct whose table reads all of its keys.
template <auto kTable>
struct StoredByTable {
  static constexpr ValueType type{.keys = list_of<kTable>};
  static auto read(Json json, SceneParts& parts) { return kTable().read(json, parts); }
};

Camera read_camera(Json json, SceneParts& parts);
Light read_light(Json json, SceneParts& parts);
Object read_object(Json json, SceneParts& parts);
template <>
struct Stored<Camera> : StoredByKeys<Camera, camera_keys, read_camera> {};
template <>
struct Stored<Light> : StoredByKeys<Light, light_keys, read_light> {};
template <>
struct Stored<Object> : StoredByKeys<Object, object_keys, read_object> {};

/// The names of an enumeration's values in order, from its value number `kFirstNamed`.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kNamesOf{};
template <class Enum>
inline constexpr std::size_t kFirstNamed = 0;
template <class... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> named(Texts... texts) {
  return {texts...};
}

template <class Enum>
requires std::is_enum_v<Enum>
struct Stored<Enum> {
  static_assert(!kNamesOf<Enum>.empty());
  static constexpr ValueType type{.choices = kNamesOf<Enum>};
  static Enum read(Json json, SceneParts& /*parts*/) {
    return static_cast<Enum>(json.choice(kNamesOf<Enum>) + kFirstNamed<Enum>);
  }
};

template <class T>
struct Stored<std::optional<T>> : Stored<T> {};
template <class T>
struct Stored<Boxed<T>> : Stored<T> {};

constexpr ValueType with(ValueType type, bool ValueType::*quality) {
  type.*quality = true;
  return type;
}

template <class T>
struct Stored<Setting<T>> {
  static constexpr ValueType type = with(Stored<T>::type, &ValueType::may_be_null);
  static Setting<T> read(Json json, SceneParts& parts) {
    return json.is(Json::Type::null) ? Setting<T>(nullptr)
                                     : Setting<T>(Stored<T>::read(json, parts));
  }
};

template <class T>
struct Stored<std::vector<T>> {
  static constexpr ValueType type = with(Stored<T>::type, &ValueType::is_list);
  static std::vector<T> read(Json json, SceneParts& parts) {
    constexpr std::size_t kLongest = 2'000'000;
    std::vector<T> list;
    list.reserve(json.array(0, kLongest).size());
    for (const Json entry : json) list.push_back(Stored<T>::read(entry, parts));
    return list;
  }
};

template <class Target>
class KeyTable : public KeyList {
 public:
  using Read = void (*)(Json, Target&, SceneParts&);
  using KeyList::KeyList;

  /// A key whose schema and reader follow from the member's type.
  template <auto kMember>
  KeyTable& member(std::string_view key, std::string_view description,
                   std::string_view fallback = {}) {
    using Value = Stored<std::remove_reference_t<decltype(std::declval<Target&>().*kMember)>>;
    return custom({key, description, Value::type, fallback},
                  [](Json json, Target& target, SceneParts& parts) {
                    target.*kMember = Value::read(json, parts);
                  });
  }
  /// Without a `reader`, it is left to the caller of `read_into`.
  KeyTable& custom(const Key& key, Read reader = nullptr) {
    add(key);
    reads_.push_back(reader);
    return *this;
  }
  /// Allows the keys of another table, which the caller of `read_into` then reads with that.
  KeyTable& allow(const KeyList& other) {
    for (const Key& key : other.keys()) custom(key);
    return *this;
  }

  /// Returns whether the member is one that this table reads.
  bool read_one(Json member, Target& target, SceneParts& parts) const {
    const std::size_t place = find(member.key());
    if (place == reads_.size() || reads_[place] == nullptr) return false;
    reads_[place](member, target, parts);
    return true;
  }
  /// Throws Error on an unknown key. Returns whether it read them all.
  bool read_into(Json object, Target& target, SceneParts& parts) const {
    bool has_read_all = true;
    for (const Json entry : object.object(names())) {
      has_read_all = read_one(entry, target, parts) && has_read_all;
    }
    return has_read_all;
  }
  Target read(Json object, SceneParts& parts) const {
    Target target;
    read_into(object, target, parts);
    return target;
  }

 private:
  std::vector<Read> reads_;
};

}  // namespace pinhole
