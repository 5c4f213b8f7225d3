#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>
#include <vector>

#include "gpu/sets.hpp"
#include "physics/constraints/local_relaxation.hpp"
#include "physics/constraints/strips.hpp"
#include "physics/model/link_colouring.hpp"
#include "platform/parallel.hpp"

namespace taut::gpu {
namespace {

// These two are as in links.comp. A thread takes a whole strip, so a long one would keep the card
// waiting.
constexpr std::size_t max_strip_links = 32;

struct CardLink {
  Index a = 0;
  Index b = 0;
  float min_length = 0;
  float max_length = 0;
  float compliance = 0;
  float offset = 0;
  float damping = 0;
  Index period = 1;
};

// Where each colour begins, and where the last ends.
using ColourStarts = std::vector<Index>;

// XPBD by block Gauss–Seidel, as in SimdDistanceSolver: single links, strips, the single links
// again backward, and local relaxation. The buffer has them in that order, with the dampers before
// the last.
class Links final : public Set {
 public:
  Links(Device& device, const Substep& substep, std::span<const Index> links) : Set(device) {
    const Topology& topology = substep.topology;
    std::vector<Index> of_skins;
    std::vector<Index> damped;
    for (const Index id : links) {
      const LinkMaterial& material = topology.materials[topology.links[id].material];
      if (material.damping > 0) damped.push_back(id);
      if (material.stiffness == 0) continue;
      (topology.owner_of(topology.links[id].a).chamber != no_index ? of_skins : of_sheets_)
          .push_back(id);
    }
    StripPartition partition = find_strips(topology, of_sheets_, max_strip_links);
    std::ranges::copy(partition.unassigned, std::back_inserter(of_skins));
    singles_ = append_coloured(topology, of_skins);
    append_strips(partition.colours);
    is_symmetric_ = needs_symmetric_sweeps(topology, partition.colours);
    dampers_ = append_coloured(topology, damped);
    const std::size_t most = entries_.size() + max_local_solves;
    device.reserve("link", most * sizeof(CardLink));
    device.reserve("multiplier", most * sizeof(glm::vec2));
  }

  void begin_step(const Substep& substep, State& state) override {
    state_ = &state;
    entries_.resize(dampers_.back());
    if (!is_uploaded_ || !substep.link_offset.empty()) upload(substep, 0, 0);
    is_uploaded_ = substep.link_offset.empty();
    selected_.select(
        substep, of_sheets_,
        std::min<double>(max_local_solves, 0.5 * static_cast<double>(of_sheets_.size())), state);
    locals_ = append_coloured(substep.topology, selected_.links());
    upload(substep, locals_.front(), selected_.slack());
    device().upload("local_colour_start", locals_);
    device().fill("multiplier");
  }

  void begin_substep(const Substep& substep) override {
    is_first_ = true;
    for (std::size_t c = 0; c + 1 < dampers_.size(); ++c)
      run("links/damp_link", dampers_, c, substep);
  }

  void solve(const Substep& substep) override {
    constexpr std::size_t workgroup = 64;
    const std::size_t single_colours = singles_.size() - 1;
    const std::size_t strip_colours = strips_.size() - 1;
    for (std::size_t c = 0; c < single_colours; ++c) run("links/solve_link", singles_, c, substep);
    for (std::size_t c = 0; c < strip_colours; ++c) run("links/solve_strip", strips_, c, substep);
    const bool was_first = std::exchange(is_first_, false);
    for (std::size_t c = 2; is_symmetric_ && c <= strip_colours; ++c)
      run("links/solve_strip", strips_, strip_colours - c, substep);
    for (std::size_t c = strip_colours == 0 ? 2 : 1; c <= single_colours; ++c)
      run("links/solve_link", singles_, single_colours - c, substep);
    device().run("links/solve_local_links", selected_.sweeps() == 0 ? 0 : workgroup,
                 {.arguments = {was_first, selected_.sweeps(), locals_.size() - 1, 0},
                  .numbers = glm::vec4(to_float(substep.offset_scale))});
  }

  // A spring's error is its extension less T/k, with T the last substep's tension.
  void end_step(const Substep& substep) override {
    constexpr std::size_t grain = 16'384;
    const Topology& topology = substep.topology;
    multipliers_.resize(entries_.size());
    device().download("multiplier", multipliers_);
    const double to_force = 1 / (substep.h * substep.h);
    if (std::ranges::any_of(topology.materials,
                            [](const LinkMaterial& each) { return each.stiffness != rigid; }))
      state_->spring_error.resize(substep.tension.size());
    parallel_each(dampers_.front(), grain, [&](std::size_t k) {
      const Index id = entries_[k].link;
      substep.report_tension(id, multipliers_[k].y * to_force);
      if (topology.is_rigid(id)) return;
      const Link link = substep.link_with_offset(id);
      state_->spring_error[id] =
          link.extension(distance(substep.position[link.a], substep.position[link.b])) -
          multipliers_[k].x * to_force / topology.materials[link.material].stiffness;
    });
    for (std::size_t k = dampers_.front(); k < entries_.size(); ++k) {
      substep.report_tension(entries_[k].link, multipliers_[k].y * to_force);
      if (k >= locals_.front())
        selected_.note_multiplier(substep, entries_[k].link,
                                  multipliers_[k].y / static_cast<double>(substep.count));
    }
  }

 private:
  static constexpr std::size_t max_local_solves = 8192;  // one workgroup makes them all

  struct Entry {
    Index link = 0;
    Index from = 0;  // one of its ends
  };

  ColourStarts append_coloured(const Topology& topology, std::span<const Index> links) {
    ColourStarts starts{static_cast<Index>(entries_.size())};
    if (links.empty()) return starts;
    const CompressedAdjacency colours = colour_links(topology, links);
    for (Index c = 0; c < colours.size(); ++c) {
      for (const Index id : colours[c]) entries_.push_back({id, topology.links[id].a});
      starts.push_back(static_cast<Index>(entries_.size()));
    }
    return starts;
  }

  // The colours that were found first go last, and so end up tautest: a cloth's rows and columns.
  void append_strips(std::span<const std::vector<Strip>> colours) {
    std::vector<Index> starts;
    strips_ = {0};
    for (const std::vector<Strip>& strips : std::views::reverse(colours)) {
      for (const Strip& strip : strips) {
        starts.push_back(static_cast<Index>(entries_.size()));
        for (std::size_t i = 0; i < strip.links.size(); ++i)
          entries_.push_back({strip.links[i], strip.particles[i]});
      }
      strips_.push_back(static_cast<Index>(starts.size()));
    }
    starts.push_back(static_cast<Index>(entries_.size()));
    device().upload("strip_start", starts);
  }

  // From an entry to the end. Only those of local relaxation have a slack.
  void upload(const Substep& substep, std::size_t first, double slack) const {
    std::vector<CardLink> items;
    items.reserve(entries_.size() - first);
    for (const auto& [id, from] : std::span(entries_).subspan(first)) {
      const Link& link = substep.topology.links[id];
      const LinkMaterial& material = substep.topology.materials[link.material];
      items.push_back(
          {.a = from,
           .b = link.a ^ link.b ^ from,
           .min_length = to_float(link.min_length > 0 ? link.min_length * (1 - slack) : -infinity),
           .max_length = to_float(link.max_length * (1 + slack)),
           .compliance = to_float(std::min(1 / material.stiffness, 1e12)),
           .offset = substep.link_offset.empty() ? 0 : to_float(substep.link_offset[id]),
           .damping = to_float(material.damping),
           .period = slack > 0 ? selected_.period(id) : 1});
    }
    device().upload("link", items, first);
  }

  void run(std::string_view kernel, const ColourStarts& starts, std::size_t colour,
           const Substep& substep) const {
    device().run(kernel, starts[colour + 1],
                 {.first = starts[colour],
                  .arguments = glm::uvec4(is_first_),
                  .numbers = glm::vec4(to_float(substep.offset_scale))});
  }

  std::vector<Entry> entries_;
  ColourStarts singles_;
  ColourStarts strips_;  // this one counts strips, and the others entries
  ColourStarts dampers_;
  ColourStarts locals_;
  std::vector<Index> of_sheets_;  // the links of all that holds no gas
  LocalLinks selected_;
  bool is_symmetric_ = false;
  bool is_uploaded_ = false;  // with no offsets
  bool is_first_ = false;     // no sweep has been made in this substep
  State* state_ = nullptr;
  std::vector<glm::vec2> multipliers_;
};

}  // namespace

std::unique_ptr<Set> make_links(Device& device, const Substep& substep,
                                std::span<const Index> links) {
  return links.empty() ? nullptr : std::make_unique<Links>(device, substep, links);
}

}  // namespace taut::gpu
