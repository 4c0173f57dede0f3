#include "scene/objects/object_tree.hpp"

#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "scene/objects/clips.hpp"
#include "scene/objects/placed_copies.hpp"

// A tree's lights, cameras and ids. tree_builder.cpp makes it; tree_walker.cpp lists its draws.
namespace pinhole {

ModelFixtures ObjectTree::FixtureOwner::at(Moment moment) const {
  const bool moves = clip != nullptr && clip->fixtures;
  return moves ? clip->fixtures(time_in_clip(*clip, moment.seconds)) : model->fixtures;
}

std::vector<ModelLight> ObjectTree::lights(Moment moment, std::size_t most) const {
  std::vector<ModelLight> placed;
  for (const FixtureOwner& owner : fixture_owners_) {
    if (owner.model->fixtures.lights.empty() || placed.size() == most) continue;
    const ModelFixtures fixtures = owner.at(moment);
    place_all_copies(*owner.node, moment, [&](const PlacedCopies& copies) {
      for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
        for (const ModelLight& light : fixtures.lights) {
          if (placed.size() == most) return;
          placed.emplace_back(light).model_from_light =
              copies.world_from_object[k] * light.model_from_light;
        }
      }
    });
  }
  return placed;
}

std::size_t ObjectTree::light_count() const {
  std::size_t count = 0;
  for (const FixtureOwner& owner : fixture_owners_) {
    count += owner.node->total * owner.model->fixtures.lights.size();
  }
  return count;
}

const ObjectTree::FixtureOwner* ObjectTree::model_with_cameras() const {
  const auto found = std::ranges::find_if(fixture_owners_, [](const FixtureOwner& owner) {
    return !owner.model->fixtures.cameras.empty();
  });
  return found == fixture_owners_.end() ? nullptr : &*found;
}

std::vector<std::string> ObjectTree::camera_names() const {
  std::vector<std::string> names;
  if (const FixtureOwner* owner = model_with_cameras()) {
    for (const ModelCamera& camera : owner->model->fixtures.cameras) {
      names.push_back(camera.name);
    }
  }
  return names;
}

std::vector<ModelCamera> ObjectTree::cameras(Moment moment) const {
  std::vector<ModelCamera> placed;
  const FixtureOwner* owner = model_with_cameras();
  if (owner == nullptr) return placed;
  place_all_copies(*owner->node, moment, [&](const PlacedCopies& copies) {
    if (!placed.empty()) return;
    placed = owner->at(moment).cameras;
    for (ModelCamera& camera : placed) {
      camera.model_from_camera = copies.world_from_object[0] * camera.model_from_camera;
    }
  });
  return placed;
}

void ObjectTree::add_id_names(std::string_view prefix,
                              std::map<std::uint16_t, Named>& names) const {
  const auto add = [&](const ObjectNode& node, std::uint32_t number, std::uint32_t copy) {
    if (!node.id && number > UINT16_MAX) {
      fail("'{}' is object number {}, and ids end at {}; give groups of objects an 'id'", node.name,
           number, UINT16_MAX);
    }
    std::string name = fmt::format("{}{}", prefix, node.name);
    if (!node.id && node.total > 1) name += fmt::format(" #{}", copy);
    const auto id = static_cast<std::uint16_t>(node.id.value_or(number));
    const Named& known = names.try_emplace(id, Named{name, node.id.has_value()}).first->second;
    if (known.was_given != node.id.has_value()) {
      fail("'{}' is object number {}, which is also the 'id' of '{}'; give both an 'id'",
           node.id ? known.name : name, id, node.id ? name : known.name);
    }
  };
  const std::function<void(const ObjectNode&, std::uint32_t, std::uint32_t)> visit =
      [&](const ObjectNode& node, std::uint32_t number, std::uint32_t copy) {
        if (node.has_draws()) add(node, number, copy);
        for (const ObjectNode& child : node.children) {
          for (std::uint32_t index = 0; index < child.repeat; ++index) {
            visit(child, number + child.first.numbers + child.per_copy.numbers * index,
                  copy * child.repeat + index);
          }
        }
      };
  visit(root_, first_number_, 0);
}

}  // namespace pinhole
