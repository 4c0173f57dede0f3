#include "io/models/gltf/object.hpp"

#include <cstdint>

namespace pinhole {
namespace {

using Type = Json::Type;

/// Leaves room to multiply by a stride.
constexpr std::int64_t kLargestWhole = std::int64_t{1} << 48;

bool stands_for_nothing(Json json) {
  return json.is(Type::null) || (json.is(Type::array) && json.size() == 0);
}

std::vector<Json> children_of(Json json) {
  std::vector<Json> children;
  children.reserve(json.size());
  for (const Json child : json) children.push_back(child);
  return children;
}

}  // namespace

GltfObject::GltfObject(std::optional<Json> json) {
  if (json && !stands_for_nothing(*json)) json_ = json->expect(Type::object);
}

std::optional<Json> GltfObject::find(std::string_view key) const {
  const std::optional<Json> member = json_ ? json_->find(key) : std::nullopt;
  return member && stands_for_nothing(*member) ? std::nullopt : member;
}

Json GltfObject::require(std::string_view key) const {
  const std::optional<Json> member = find(key);
  if (!member) fail("'{}' is missing", key);
  return *member;
}

std::vector<Json> GltfObject::members() const {
  return json_ ? children_of(*json_) : std::vector<Json>();
}

std::vector<Json> GltfObject::list(std::string_view key) const {
  const std::optional<Json> member = find(key);
  return member ? children_of(member->array()) : std::vector<Json>();
}

bool GltfObject::flag(std::string_view key, bool otherwise) const {
  const std::optional<Json> member = find(key);
  if (!member) return otherwise;
  return member->is(Type::number) ? member->number() != 0 : member->boolean();
}

std::string_view GltfObject::text(std::string_view key) const {
  const std::optional<Json> member = find(key);
  return member ? std::string_view(member->string()) : std::string_view();
}

std::string GltfObject::name() const {
  const std::optional<Json> member = find("name");
  return member && member->is(Type::string) ? member->string() : std::string();
}

double GltfObject::number(std::string_view key, double otherwise) const {
  const std::optional<Json> member = find(key);
  return member ? member->number() : otherwise;
}

std::vector<double> GltfObject::numbers(std::string_view key) const {
  std::vector<double> values;
  for (const Json entry : list(key)) values.push_back(entry.number());
  return values;
}

std::vector<double> GltfObject::numbers(std::string_view key, std::vector<double> otherwise) const {
  std::vector<double> values = numbers(key);
  if (values.empty()) return otherwise;
  if (values.size() != otherwise.size()) fail("{} needs {} numbers", key, otherwise.size());
  return values;
}

std::size_t GltfObject::whole(std::string_view key, std::optional<std::size_t> otherwise) const {
  if (otherwise && !find(key)) return *otherwise;
  return require(key).integer(0, kLargestWhole);
}

GltfList::GltfList(const GltfObject& owner, std::string_view key, std::string_view kind)
    : kind_(kind) {
  for (const Json entry : owner.list(key)) entries_.emplace_back(entry);
}

std::size_t GltfList::index(Json reference) const {
  const std::size_t value = reference.integer(0, kLargestWhole);
  if (value >= size()) reference.fail("{} {} is out of range: there are {}", kind_, value, size());
  return value;
}

std::optional<std::size_t> GltfList::index(const GltfObject& referrer, std::string_view key) const {
  const std::optional<Json> reference = referrer.find(key);
  if (!reference || reference->number() == -1) return {};
  return index(*reference);
}

GltfObject GltfList::entry(const GltfObject& referrer, std::string_view key) const {
  const std::optional<std::size_t> found = index(referrer, key);
  return found ? entries_[*found] : GltfObject();
}

}  // namespace pinhole
