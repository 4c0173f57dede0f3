#include <algorithm>
#include <mutex>

#include "base/parallel.hpp"
#include "base/prefetch.hpp"
#include "scene/objects/clips.hpp"
#include "scene/objects/object_tree.hpp"
#include "scene/objects/placed_copies.hpp"

namespace pinhole {
namespace {

/// How many items of `work` copies each are worth a task.
std::size_t grain_for(std::size_t work) {
  constexpr std::size_t kCopiesPerTask = 512;
  return std::max<std::size_t>(1, kCopiesPerTask / std::max<std::size_t>(1, work));
}

/// All that is made for one list, which its draws point to.
struct Made {
  MaterialStore materials;
  std::vector<std::vector<ModelPart>> poses;
  std::vector<std::vector<MeshPtr>> trails;
  std::mutex adding;
  std::vector<MeshPtr> shared_meshes;  ///< For each computed mesh, once a visible copy needs it.
  std::vector<MeshPtr> own_meshes;
};

}  // namespace

/// Walks the tree depth first with a batch of copies at each level, all on the stack.
class ObjectTree::Walker {
 public:
  Walker(const ObjectTree& tree, Color label_ink, DrawList& list)
      : tree_(tree), label_ink_(label_ink), list_(list), made_(std::make_shared<Made>()) {}

  void fill_list(Moment moment, TrailDetail trail_detail) const {
    list_.owned.assign(1, made_);
    list_.draws.resize(tree_.counts().draws);
    list_.screen.draws.resize(tree_.counts().screen_draws);
    list_.labels.resize(tree_.counts().labels);
    if (tree_.may_leave_gaps_) {
      for (Draw& draw : list_.draws) draw.mesh = nullptr;
      for (Draw& draw : list_.screen.draws) draw.mesh = nullptr;
      for (Label& label : list_.labels) label.text.clear();
    }
    for (const ModelClip* clip : tree_.clips_) {
      made_->poses.push_back(clip->pose(time_in_clip(*clip, moment.seconds)));
    }
    for (const StyledTrail& styled : tree_.trails_) {
      made_->trails.push_back(styled.trail.paths(moment, tree_.key_times_, trail_detail));
    }
    made_->shared_meshes.resize(tree_.varying_meshes_.size());

    PlacedCopies root;
    place_root(moment, root);
    visit_children(tree_.root_, root);
    if (!tree_.may_leave_gaps_) return;
    const auto is_gap = [](const Draw& draw) { return draw.mesh == nullptr; };
    std::erase_if(list_.draws, is_gap);
    std::erase_if(list_.screen.draws, is_gap);
    std::erase_if(list_.labels, [](const Label& label) { return label.text.empty(); });
  }

 private:
  using Draws = std::array<Draw*, kBatchSize>;

  void visit_children(const ObjectNode& node, const PlacedCopies& copies) const {
    if (node.children.empty()) return;
    const auto visit_range = [&](std::size_t begin, std::size_t end) {
      for (std::size_t child = begin; child < end; ++child) visit(node.children[child], copies);
    };
    const std::size_t count = node.children.size();
    parallel_ranges(count, grain_for(node.work_per_copy * copies.batch.size / count),
                    std::cref(visit_range));
  }

  void visit(const ObjectNode& node, const PlacedCopies& parents) const {
    const auto add = [&](const PlacedCopies& copies) {
      for (std::size_t part = 0; part < node.parts.size(); ++part) add_part(node, part, copies);
      if (node.extras && node.extras->trail) add_trails(node, *node.extras->trail, copies);
      if (node.extras && node.extras->text) add_labels(node, *node.extras->text, copies);
      visit_children(node, copies);
    };
    const auto visit_range = [&](std::size_t begin, std::size_t end) {
      place_copies(node, parents, begin, end, std::cref(add));
    };
    const std::size_t count = std::size_t{parents.batch.size} * node.repeat;
    parallel_ranges(count, node.chain ? count : grain_for(node.work_per_copy),
                    std::cref(visit_range));
  }

  /// Each copy's draw number `slot`, styled, with the prototype's mesh and the copy's matrix.
  Draws add_draws(const ObjectNode& node, std::size_t slot, const CompiledStyle& style,
                  const StyledPart& part, const PlacedCopies& copies) const {
    Draws draws{};
    for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
      const Slots& first = copies.first[k];
      Draw& draw = node.is_on_screen ? list_.screen.draws[first.screen_draws + slot]
                                     : list_.draws[first.draws + slot];
      prefetch_whole(draw);
      draws[k] = &draw;
    }
    for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
      Draw& draw = *draws[k];
      draw = part.prototype;
      draw.world_from_mesh = copies.world_from_object[k];
      draw.id = node.id.value_or(
          std::min<std::uint32_t>(tree_.first_number_ + copies.first[k].numbers, UINT16_MAX));
    }
    style.evaluate(copies.batch, part, copies.opacity, std::span(draws).first(copies.batch.size),
                   made_->materials);
    return draws;
  }

  void add_part(const ObjectNode& node, std::size_t part, const PlacedCopies& copies) const {
    const Draws draws = add_draws(node, part, node.style, node.parts[part], copies);
    if (node.extras && node.extras->computed_mesh) {
      for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
        CopyBatch copy = copies.batch;
        copy.first += k;
        draws[k]->mesh = computed(*node.extras->computed_mesh, copy);
        draws[k]->world_from_mesh = object_from_stored(*draws[k]->mesh, draws[k]->world_from_mesh);
      }
      return;
    }
    const ModelPart* posed =
        node.extras && node.extras->clip ? &made_->poses[*node.extras->clip].at(part) : nullptr;
    const glm::dmat4 object_from_mesh =
        posed != nullptr ? object_from_stored(*posed->mesh, posed->model_from_mesh)
                         : node.parts[part].prototype.world_from_mesh;
    const bool is_moved = object_from_mesh != glm::dmat4(1);
    for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
      if (is_moved) draws[k]->world_from_mesh *= object_from_mesh;
      if (posed != nullptr) draws[k]->mesh = posed->mesh.get();
    }
  }

  const Mesh* computed(std::size_t which, const CopyBatch& copy) const {
    const VaryingMesh& varying = tree_.varying_meshes_[which];
    const MeshPtr own = varying.differs_by_copy ? varying.mesh->build(copy) : nullptr;
    const std::lock_guard lock(made_->adding);
    if (own) return made_->own_meshes.emplace_back(own).get();
    MeshPtr& shared = made_->shared_meshes[which];
    if (!shared) shared = varying.mesh->build(copy);
    return shared.get();
  }

  void add_trails(const ObjectNode& node, std::size_t which, const PlacedCopies& copies) const {
    const StyledTrail& styled = tree_.trails_[which];
    const Draws draws =
        add_draws(node, node.parts.size(), styled.trail.style(), styled.part, copies);
    for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
      const MeshPtr& path = made_->trails[which][copies.batch.first + k];
      draws[k]->mesh = path.get();
      if (path) draws[k]->world_from_mesh = object_from_stored(*path);
    }
  }

  void add_labels(const ObjectNode& node, const CompiledText& text,
                  const PlacedCopies& copies) const {
    ColorColumn colors;
    colors.fill(label_ink_);
    if (const PaintFormula* color = node.style.color()) color->evaluate(copies.batch, colors);
    std::array<Label*, kBatchSize> labels{};
    for (std::uint32_t k = 0; k < copies.batch.size; ++k) {
      Label& label = list_.labels[copies.first[k].labels];
      label.on_screen = node.is_on_screen;
      label.style.color = colors[k];
      label.style.color.a *= static_cast<float>(copies.opacity[k]);
      labels[k] = &label;
    }
    text.evaluate(copies.batch, copies.world_from_object, labels);
  }

  const ObjectTree& tree_;
  Color label_ink_;
  DrawList& list_;
  std::shared_ptr<Made> made_;
};

void ObjectTree::evaluate(Moment moment, Color label_ink, DrawList& list) const {
  Walker(*this, label_ink, list).fill_list(moment, TrailDetail::full);
}

void ObjectTree::evaluate_extent(Moment moment, DrawList& list) const {
  Walker(*this, kBlack, list).fill_list(moment, TrailDetail::rough);
}

}  // namespace pinhole
