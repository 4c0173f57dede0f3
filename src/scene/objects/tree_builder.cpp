#include <algorithm>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "scene/objects/builtin_meshes.hpp"
#include "scene/objects/clips.hpp"
#include "scene/objects/object_tree.hpp"

namespace pinhole {
namespace {

ObjectNode::Extras& extras_of(ObjectNode& node) {
  if (!node.extras) node.extras = std::make_unique<ObjectNode::Extras>();
  return *node.extras;
}

template <class Pointer>
Pointer shape_as(const Object& object) {
  const Pointer* shape = std::get_if<Pointer>(&object.shape);
  return shape != nullptr ? *shape : nullptr;
}

/// The place of the object's `variant` among its model's.
std::optional<std::size_t> find_variant(const Object& object, const KeyPath& place) {
  const std::string* name = object.variant.get();
  if (name == nullptr) return std::nullopt;
  const KeyPath key = place / "variant";
  const ModelPtr model = shape_as<ModelPtr>(object);
  if (!model) key.fail("only a model has variants");
  const std::vector<std::string_view> names(model->variants.begin(), model->variants.end());
  const auto found = std::ranges::find(names, *name);
  if (found == names.end()) {
    key.fail("the model has no variant {}; {}", in_quotes(*name), suggestion(*name, names));
  }
  return found - names.begin();
}

}  // namespace

class ObjectTree::Builder {
 public:
  Builder(ObjectTree& tree, Compiler& compiler, const StyleDefaults& defaults)
      : tree_(tree), compiler_(compiler), defaults_(defaults) {}

  void add_children(ObjectNode& parent, std::span<const Object> objects, const KeyPath& list,
                    std::string_view inherited_name, int depth) {
    if (depth > kMaxNesting && !objects.empty()) list.fail("nested more than {} deep", kMaxNesting);
    // Nodes point to one another, so none may move.
    parent.children.reserve(objects.size());
    Vocabulary& vocabulary = compiler_.vocabulary;
    for (const Object& object : objects) {
      const KeyPath place = list[parent.children.size()];
      const std::string_view name =
          object.name.empty() ? inherited_name : tree_.names_.emplace_back(object.name);
      const Repeat outer = vocabulary.repeat;
      ObjectNode& node = parent.children.emplace_back();
      node.name = name.empty() ? tree_.names_.emplace_back(place.text()) : name;
      node.parent = &parent;
      node.id = object.id ? object.id : parent.id;
      set_repeat(node, object, place);
      set_placement(node, object, place);
      set_shape(node, object, place);
      set_annotations(node, object, place);
      count_slots(node);
      add_children(node, object.children, place / "children", name, depth + 1);
      vocabulary.repeat = outer;
      if (object.index.get() != nullptr) vocabulary.indices.pop_back();

      node.first = parent.per_copy;
      parent.per_copy = parent.per_copy + node.per_copy * node.repeat;
      parent.work_per_copy += node.repeat * node.work_per_copy;
    }
  }

 private:
  /// A mesh of expressions: built already if it never varies, else its place in the tree's list.
  struct Computed {
    MeshTraits traits;
    MeshPtr built;
    std::size_t place = 0;
  };

  void set_repeat(ObjectNode& node, const Object& object, const KeyPath& place) {
    Vocabulary& vocabulary = compiler_.vocabulary;
    if (object.repeat) {
      node.repeat = constant_count(*object.repeat, compiler_, place / "repeat", {0, kMaxCopies});
    }
    count_copies(std::uint64_t{node.parent->total} * node.repeat,
                 object.repeat ? place / "repeat" : place);
    node.total = node.parent->total * node.repeat;
    node.chain = object.chain;
    if (object.repeat) vocabulary.repeat = {node.repeat, std::max(node.total, 1U)};
    if (const std::string* name = object.index.get()) {
      const KeyPath key = place / "index";
      if (!object.repeat) key.fail("names the index of a 'repeat', and this object has none");
      naming(key, [&] { check_param_name(*name); });
      if (vocabulary.has_param(*name)) {
        key.fail("{} is a param; choose another name", in_quotes(*name));
      }
      vocabulary.indices.push_back({*name, vocabulary.repeat});
    }
  }

  void set_placement(ObjectNode& node, const Object& object, const KeyPath& place) {
    node.resets_transform = object.space == Object::Space::screen && !node.parent->is_on_screen;
    node.is_on_screen = node.resets_transform || node.parent->is_on_screen;
    node.transform = CompiledTransform(object.transform, compiler_, place / "transform");
    node.style = CompiledStyle(node.parent->style, object, compiler_, place);
    if (const Number* opacity = object.opacity.get()) {
      const bool is_plain = opacity->expression() == nullptr && opacity->keyframes() == nullptr;
      node.opacity = {*opacity, compiler_, place / "opacity", is_plain ? Range{0, 1} : Range()};
    } else {
      node.resets_opacity = !object.opacity.is_inherited();
    }
    if (const Number* visible = object.visible.get()) {
      extras_of(node).visible.emplace(*visible, compiler_, place / "visible");
      tree_.may_leave_gaps_ = true;
    }
  }

  void set_shape(ObjectNode& node, const Object& object, const KeyPath& place) {
    const std::optional<std::size_t> variant = find_variant(object, place);
    const ModelClip* clip = find_clip(object, place);
    if (const ModelPtr model = shape_as<ModelPtr>(object)) {
      set_model(node, model, variant, clip, place);
    } else if (const MovingMeshPtr moving = shape_as<MovingMeshPtr>(object)) {
      set_computed(node, moving, place);
    } else if (const PlotPtr plot = shape_as<PlotPtr>(object)) {
      set_computed(node, plot, place);
    } else if (const MeshPtr mesh = mesh_of(object, node.style.has_texture(), place / "mesh")) {
      tree_.shapes_.push_back(mesh);
      add_part(node, {traits_of(mesh->data())}, mesh.get(), glm::dmat4(1), place);
    }
  }

  void set_model(ObjectNode& node, const ModelPtr& model, std::optional<std::size_t> variant,
                 const ModelClip* clip, const KeyPath& place) {
    tree_.shapes_.push_back(model);
    std::size_t vertices = 0;
    for (const ModelPart& part : model->parts) {
      const Material* material = part.material.get();
      if (variant && *variant < part.variant_materials.size() && part.variant_materials[*variant]) {
        material = part.variant_materials[*variant].get();
      }
      add_part(node, {traits_of(part.mesh->data()), material, true}, part.mesh.get(),
               part.model_from_mesh, place);
      vertices += part.mesh->data().positions.size();
    }
    if (clip != nullptr) {
      const auto entry = clip_places_.try_emplace(clip, tree_.clips_.size());
      if (entry.second) {
        constexpr std::size_t kPosedForACube = 4;
        tree_.clips_.push_back(clip);
        tree_.cost_ += vertices / kPosedForACube;
      }
      extras_of(node).clip = entry.first->second;
    }
    const bool has_fixtures = !model->fixtures.lights.empty() || !model->fixtures.cameras.empty();
    if (has_fixtures && !node.is_on_screen) {
      tree_.fixture_owners_.push_back({&node, model.get(), clip});
    }
  }

  /// Objects that name one mesh share it, unless an index could make it differ.
  template <class Source>
  void set_computed(ObjectNode& node, const Source& source, const KeyPath& place) {
    const Vocabulary& vocabulary = compiler_.vocabulary;
    const bool has_no_index = vocabulary.repeat.count <= 1 && vocabulary.indices.empty();
    const auto key =
        std::pair<const void*, const void*>(source.get(), has_no_index ? nullptr : &node);
    auto found = computed_.find(key);
    if (found == computed_.end()) {
      found = computed_.emplace(key, compile(source, node.total, place / "mesh")).first;
    }
    const Computed& computed = found->second;
    add_part(node, {computed.traits}, computed.built.get(), glm::dmat4(1), place);
    if (!computed.built) extras_of(node).computed_mesh = computed.place;
  }

  template <class Source>
  Computed compile(const Source& source, std::uint32_t copies, const KeyPath& place) {
    const std::size_t timed_before = compiler_.timed_formulas;
    const std::size_t indexed_before = compiler_.indexed_formulas;
    const auto mesh = std::make_shared<const ComputedMesh>(source, compiler_, place);
    const bool differs_by_copy = compiler_.indexed_formulas > indexed_before;
    const std::size_t meshes = differs_by_copy ? copies : 1;
    count_computed(meshes, mesh->size(), compiler_, place);
    if (!differs_by_copy && compiler_.timed_formulas == timed_before) {
      const MeshPtr built = mesh->build({.total = std::max(copies, 1U)});
      tree_.shapes_.push_back(built);
      return {mesh->traits(), built};
    }
    tree_.cost_ += meshes * mesh->size();
    tree_.varying_meshes_.push_back({mesh, differs_by_copy});
    return {mesh->traits(), nullptr, tree_.varying_meshes_.size() - 1};
  }

  void add_part(ObjectNode& node, const PartToStyle& part, const Mesh* mesh,
                const glm::dmat4& object_from_mesh, const KeyPath& place) {
    if (!node.parts.empty()) count_copies(node.total, place);
    Draw& draw =
        node.parts.emplace_back(node.style.style(part, defaults_for(node), tree_.materials_, place))
            .prototype;
    draw.name = node.name;
    if (mesh != nullptr) {
      constexpr std::size_t kSearchedForACube = 2048;
      draw.mesh = mesh;
      draw.world_from_mesh = object_from_stored(*mesh, object_from_mesh);
      tree_.cost_ += mesh->data().positions.size() / kSearchedForACube;
    }
    if (draw.fill && part.mesh.has_faces && draw.surface.shading == Shading::physical) {
      tree_.has_physical_faces_ = true;
    }
  }

  void set_annotations(ObjectNode& node, const Object& object, const KeyPath& place) {
    if (const ObjectText* text = object.text.get()) {
      extras_of(node).text.emplace(*text, node.total, compiler_, place);
      tree_.may_leave_gaps_ = true;
    }
    if (const Trail* source = object.trail.get()) {
      CompiledTrail trail(*source, node, compiler_, place / "trail");
      StyledPart part =
          trail.style().style({{.has_lines = true}}, defaults_for(node), tree_.materials_, place);
      part.prototype.name = node.name;
      tree_.cost_ += trail.work(TrailDetail::rough);
      extras_of(node).trail = tree_.trails_.size();
      tree_.trails_.push_back({std::move(trail), std::move(part)});
      tree_.may_leave_gaps_ = true;
    }
  }

  static void count_slots(ObjectNode& node) {
    const bool has_trail = node.extras && node.extras->trail;
    (node.is_on_screen ? node.per_copy.screen_draws : node.per_copy.draws) =
        node.parts.size() + (has_trail ? 1 : 0);
    node.per_copy.labels = node.extras && node.extras->text ? 1 : 0;
    node.per_copy.numbers = node.has_draws() ? 1 : 0;
  }

  StyleDefaults defaults_for(const ObjectNode& node) const {
    StyleDefaults defaults = defaults_;
    defaults.is_lit = defaults.is_lit && !node.is_on_screen;
    return defaults;
  }

  static MeshPtr mesh_of(const Object& object, bool for_texture, const KeyPath& place) {
    const std::string* name = std::get_if<std::string>(&object.shape);
    if (name == nullptr) return shape_as<MeshPtr>(object);
    MeshPtr mesh = make_builtin_mesh(*name, for_texture);
    if (!mesh) {
      place.fail("unknown mesh {}; {}", in_quotes(*name), suggestion(*name, kBuiltinMeshNames));
    }
    return mesh;
  }

  void count_copies(std::uint64_t more, const KeyPath& place) {
    std::uint64_t& copies = compiler_.expansion.copies;
    copies += std::max<std::uint64_t>(more, 1);
    tree_.cost_ += more;
    if (copies > kMaxCopies) place.fail("the scene expands to more than {} objects", kMaxCopies);
  }

  ObjectTree& tree_;
  Compiler& compiler_;
  StyleDefaults defaults_;
  std::map<std::pair<const void*, const void*>, Computed> computed_;
  std::map<const ModelClip*, std::size_t> clip_places_;
};

ObjectTree::ObjectTree(std::span<const Object> objects, Compiler& compiler,
                       const StyleDefaults& defaults, std::uint32_t first_number)
    : first_number_(first_number) {
  const std::size_t timed_before = compiler.timed_formulas;
  Builder(*this, compiler, defaults).add_children(root_, objects, KeyPath("objects"), {}, 1);
  uses_time_ = compiler.timed_formulas > timed_before || !clips_.empty();
  if (trails_.empty()) return;
  key_times_ = compiler.key_times;
  std::ranges::sort(key_times_);
  key_times_.erase(std::unique(key_times_.begin(), key_times_.end()), key_times_.end());
}

}  // namespace pinhole
