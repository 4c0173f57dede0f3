#pragma once

#include <span>
#include <string_view>
#include <vector>

// The keys of a scene file, one list for each kind of JSON object. The reader, the schema and the
// search for the files that a scene names all follow these lists.
namespace pinhole {

class KeyList;

/// What a key's value may be.
struct ValueType {
  /// Members of its JSON Schema. With `choices` they describe the other values that it may have.
  std::string_view schema = {};
  std::span<const std::string_view> choices = {};
  /// Of the objects in it. They give the schema too, unless that is set.
  const KeyList& (*keys)() = nullptr;
  bool is_file = false;  ///< A string that is none of the choices names a file.
  bool is_list = false;  ///< Of values as described above.
  bool may_be_null = false;
};

struct Key {
  std::string_view name;
  std::string_view description;
  ValueType type;
  std::string_view fallback = {};  ///< The default as JSON, where there is just one.
};

class KeyList {
 public:
  /// `rules` are further members of the object's JSON Schema.
  KeyList(std::string_view name, std::string_view rules, const std::vector<Key>& keys = {})
      : name_(name), rules_(rules) {
    for (const Key& key : keys) add(key);
  }

  std::string_view name() const { return name_; }
  std::string_view rules() const { return rules_; }
  std::span<const Key> keys() const { return keys_; }
  std::span<const std::string_view> names() const { return names_; }
  /// The key's place, or the number of keys if there is none such.
  std::size_t find(std::string_view key) const {
    std::size_t place = 0;
    while (place < names_.size() && names_[place] != key) ++place;
    return place;
  }

 protected:
  void add(const Key& key) {
    keys_.push_back(key);
    names_.push_back(key.name);
  }

 private:
  std::string_view name_;
  std::string_view rules_;
  std::vector<Key> keys_;
  std::vector<std::string_view> names_;
};

const KeyList& scene_keys();
const KeyList& camera_keys();
const KeyList& light_keys();
const KeyList& object_keys();
const KeyList& mesh_keys();
const KeyList& step_keys();
const KeyList& keyframe_keys();

inline constexpr ValueType kNumberType{R"("$ref": "#/definitions/number")"};
inline constexpr ValueType kVectorType{R"("$ref": "#/definitions/vector")"};
inline constexpr ValueType kColorType{R"("$ref": "#/definitions/color")"};
inline constexpr ValueType kMatrixType{R"("$ref": "#/definitions/lines")"};
inline constexpr ValueType kTransformType{.keys = step_keys, .is_list = true};
inline constexpr ValueType kStringType{R"("type": "string")"};
inline constexpr ValueType kFileType{.schema = R"("type": "string")", .is_file = true};

}  // namespace pinhole
