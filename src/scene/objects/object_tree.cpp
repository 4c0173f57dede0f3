#include "scene/objects/object_tree.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "scene/objects/builtin_meshes.hpp"
#include "scene/objects/clips.hpp"

namespace pinhole {
namespace {

glm::dmat4 object_from_stored(const ModelPart& part) {
  glm::dmat4 matrix = part.model_from_mesh;
  append_translation(matrix, part.mesh->data().origin);
  return matrix;
}

/// How many items of `work` copies each are worth a task.
std::size_t grain_for(std::size_t work) {
  constexpr std::size_t kCopiesPerTask = 512;
  return std::max<std::size_t>(1, kCopiesPerTask / std::max<std::size_t>(1, work));
}

}  // namespace

class ObjectTree::Builder {
 public:
  Builder(ObjectTree& tree, Compiler& compiler, const StyleDefaults& defaults)
      : tree_(tree), compiler_(compiler), defaults_(defaults) {}

  void add_children(Node& parent, std::span<const Object> objects, const KeyPath& list,
                    std::string_view inherited_name, int depth) {
    if (depth > kMaxNesting && !objects.empty()) list.fail("nested more than {} deep", kMaxNesting);
    parent.children.reserve(objects.size());
    for (const Object& object : objects) {
      const KeyPath place = list[parent.children.size()];
      const std::string_view name =
          object.name.empty() ? inherited_name : tree_.names_.emplace_back(object.name);
      const Repeat outer = compiler_.vocabulary.repeat;
      Node& node = parent.children.emplace_back();
      node.name = name.empty() ? tree_.names_.emplace_back(place.text()) : name;
      set_repeat(node, parent, object, place);
      set_contents(node, parent, object, place);
      add_children(node, object.children, place / "children", name, depth + 1);
      compiler_.vocabulary.repeat = outer;

      node.first_draw = parent.draws_per_copy;
      parent.draws_per_copy += node.repeat * node.draws_per_copy;
      parent.work_per_copy += node.repeat * node.work_per_copy;
    }
  }

 private:
  void set_repeat(Node& node, const Node& parent, const Object& object, const KeyPath& place) {
    const int repeat = static_cast<int>(object.repeat.value_or(1).plain());
    if (repeat < 0) (place / "repeat").fail("must be 0 or more, not {}", repeat);
    count_copies(std::uint64_t{parent.total} * repeat, object.repeat ? place / "repeat" : place);
    node.repeat = repeat;
    node.total = parent.total * repeat;
    node.chain = object.chain;
    if (object.repeat) compiler_.vocabulary.repeat = {node.repeat, std::max(node.total, 1U)};
  }

  void set_contents(Node& node, const Node& parent, const Object& object, const KeyPath& place) {
    node.transform = CompiledTransform(object.transform, compiler_, place / "transform");
    node.style = CompiledStyle(parent.style, object, compiler_, place);
    if (const Number* opacity = object.opacity.get()) {
      const bool is_plain = opacity->expression() == nullptr && opacity->keyframes() == nullptr;
      node.opacity = {*opacity, compiler_, place / "opacity", is_plain ? Range{0, 1} : Range()};
    } else {
      node.resets_opacity = !object.opacity.is_inherited();
    }

    const auto add_part = [&](const ModelPart& part, bool is_from_model) {
      if (!node.parts.empty()) count_copies(node.total, place);
      Draw& draw = node.parts.emplace_back(node.style.style(part, is_from_model, defaults_, place))
                       .prototype;
      draw.world_from_mesh = object_from_stored(part);
      draw.name = node.name;
    };
    const ModelPtr* model = std::get_if<ModelPtr>(&object.shape);
    if (model != nullptr && *model != nullptr) {
      tree_.shapes_.push_back(*model);
      for (const ModelPart& part : (*model)->parts) add_part(part, true);
    } else if (const MeshPtr mesh = mesh_of(object, node.style.has_texture(), place / "mesh")) {
      tree_.shapes_.push_back(mesh);
      add_part({mesh}, false);
    }
    node.draws_per_copy = node.parts.size();

    if (const ModelClip* clip = find_clip(object, place)) {
      const auto entry = clip_places_.try_emplace(clip, tree_.clips_.size());
      if (entry.second) tree_.clips_.push_back(clip);
      node.clip = entry.first->second;
    }
  }

  MeshPtr mesh_of(const Object& object, bool for_texture, const KeyPath& place) {
    if (const MeshPtr* mesh = std::get_if<MeshPtr>(&object.shape)) return *mesh;
    const std::string* name = std::get_if<std::string>(&object.shape);
    if (name == nullptr) return nullptr;
    MeshPtr& mesh = builtins_[{*name, for_texture}];
    if (!mesh) mesh = make_builtin_mesh(*name, for_texture);
    if (!mesh) {
      place.fail("unknown mesh {}; {}", in_quotes(*name), suggestion(*name, kBuiltinMeshNames));
    }
    return mesh;
  }

  void count_copies(std::uint64_t more, const KeyPath& place) {
    copies_ += std::max<std::uint64_t>(more, 1);
    if (copies_ > kMaxCopies) place.fail("the scene expands to more than {} objects", kMaxCopies);
  }

  ObjectTree& tree_;
  Compiler& compiler_;
  StyleDefaults defaults_;
  std::uint64_t copies_ = 0;
  std::map<std::pair<std::string, bool>, MeshPtr> builtins_;
  std::map<const ModelClip*, std::size_t> clip_places_;
};

/// Walks the tree depth first with a batch of copies at each level, all on the stack.
class ObjectTree::Walker {
 public:
  /// What a copy hands down to its children.
  struct Copies {
    CopyBatch batch;
    std::array<glm::dmat4, kBatchSize> world_from_object;
    Column opacity;
    std::array<std::size_t, kBatchSize> first_draw;
  };

  Walker(std::span<Draw> draws, std::span<const std::vector<ModelPart>> poses,
         VariedMaterials& varied)
      : draws_(draws), poses_(poses), varied_(varied) {}

  void visit_children(const Node& node, const Copies& copies) const {
    if (node.children.empty()) return;
    const auto visit_range = [&](std::size_t begin, std::size_t end) {
      for (std::size_t child = begin; child < end; ++child) visit(node.children[child], copies);
    };
    const std::size_t count = node.children.size();
    parallel_ranges(count, grain_for(node.work_per_copy * copies.batch.size / count),
                    std::cref(visit_range));
  }

 private:
  void visit(const Node& node, const Copies& parents) const {
    const auto visit_range = [&](std::size_t begin, std::size_t end) {
      Copies copies;
      for (std::size_t first = begin; first < end; first += kBatchSize) {
        const auto size =
            static_cast<std::uint32_t>(std::min<std::size_t>(kBatchSize, end - first));
        place(node, parents, static_cast<std::uint32_t>(first), size, copies);
        for (std::size_t part = 0; part < node.parts.size(); ++part) draw(node, part, copies);
        visit_children(node, copies);
      }
    };
    // A link of a chain needs the one before it, so a chain is one range.
    const std::size_t count = std::size_t{parents.batch.size} * node.repeat;
    parallel_ranges(count, node.chain ? count : grain_for(node.work_per_copy),
                    std::cref(visit_range));
  }

  /// `first` counts from the first copy under `parents`. For a chain, `copies` arrives holding the
  /// batch before.
  static void place(const Node& node, const Copies& parents, std::uint32_t first,
                    std::uint32_t size, Copies& copies) {
    const CopyBatch batch{parents.batch.moment, parents.batch.first * node.repeat + first, size,
                          node.total};
    copies.batch = batch;
    Column opacity;
    node.opacity.evaluate(batch, opacity);
    std::array<glm::dmat4, kBatchSize> links;
    if (node.chain) {
      links.fill(glm::dmat4(1));
      node.transform.append_to(batch, std::span(links).first(size));
    }

    std::uint32_t parent = first / node.repeat;
    std::uint32_t index = first % node.repeat;
    for (std::uint32_t k = 0; k < size; ++k) {
      const bool follows_link = node.chain && index > 0;
      const Copies& above = follows_link ? copies : parents;
      const std::uint32_t at = follows_link ? (k + kBatchSize - 1) % kBatchSize : parent;
      copies.world_from_object[k] =
          node.chain ? above.world_from_object[at] * links[k] : above.world_from_object[at];
      copies.opacity[k] =
          node.resets_opacity ? 1 : above.opacity[at] * std::clamp(opacity[k], 0.0, 1.0);
      copies.first_draw[k] =
          parents.first_draw[parent] + node.first_draw + index * node.draws_per_copy;
      if (++index == node.repeat) {
        index = 0;
        ++parent;
      }
    }
    if (!node.chain) {
      node.transform.append_to(batch, std::span(copies.world_from_object).first(size));
    }
  }

  void draw(const Node& node, std::size_t part, const Copies& copies) const {
    const Draw& prototype = node.parts[part].prototype;
    const ModelPart* posed = node.clip ? &poses_[*node.clip].at(part) : nullptr;
    const glm::dmat4 object_from_mesh =
        posed != nullptr ? object_from_stored(*posed) : prototype.world_from_mesh;
    const bool is_moved = object_from_mesh != glm::dmat4(1);

    std::array<Draw*, kBatchSize> draws{};
    for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
      Draw& draw = draws_[copies.first_draw[k] + part];
      draw = prototype;
      draw.world_from_mesh = copies.world_from_object[k];
      if (is_moved) draw.world_from_mesh *= object_from_mesh;
      if (posed != nullptr) draw.mesh = posed->mesh.get();
      draws[k] = &draw;
    }
    node.style.evaluate(copies.batch, node.parts[part], copies.opacity,
                        std::span(draws).first(copies.batch.size), varied_);
  }

  std::span<Draw> draws_;
  std::span<const std::vector<ModelPart>> poses_;
  VariedMaterials& varied_;
};

ObjectTree::ObjectTree(std::span<const Object> objects, Compiler& compiler,
                       const StyleDefaults& defaults) {
  const std::size_t timed_before = compiler.timed_formulas;
  Builder(*this, compiler, defaults).add_children(root_, objects, KeyPath("objects"), {}, 1);
  uses_time_ = compiler.timed_formulas > timed_before || !clips_.empty();
}

void ObjectTree::evaluate(Moment moment, DrawList& list) const {
  list.owned.clear();
  list.draws.resize(draw_count());
  std::vector<std::vector<ModelPart>> poses;
  for (const ModelClip* clip : clips_) {
    poses.push_back(pose_looped(*clip, moment.seconds));
    for (const ModelPart& part : poses.back()) list.owned.push_back(part.mesh);
  }

  Walker::Copies world;
  world.batch = {moment};
  world.world_from_object[0] = glm::dmat4(1);
  world.opacity[0] = 1;
  world.first_draw[0] = 0;
  const auto varied = std::make_shared<VariedMaterials>();
  list.owned.push_back(varied);
  Walker(list.draws, poses, *varied).visit_children(root_, world);
}

}  // namespace pinhole
