#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/sets.hpp"
#include "physics/constraints/local_relaxation.hpp"
#include "physics/model/link_colouring.hpp"
#include "platform/parallel.hpp"

namespace taut::gpu {
namespace {

// As in links.comp.
struct CardLink {
  Index a = 0;
  Index b = 0;
  float min_length = 0;
  float max_length = 0;
  float compliance = 0;
  float offset = 0;
  float damping = 0;
};

// Links in the order of their colours.
struct Coloured {
  Coloured() = default;
  Coloured(const Topology& topology, std::span<const Index> links, Index first) : starts{first} {
    if (links.empty()) return;
    CompressedAdjacency colours = colour_links(topology, links);
    for (Index c = 0; c < colours.size(); ++c)
      starts.push_back(starts.back() + static_cast<Index>(colours[c].size()));
    ids = std::move(colours).flattened();
  }

  [[nodiscard]] Index colours() const { return static_cast<Index>(starts.size() - 1); }

  std::vector<Index> ids;
  std::vector<Index> starts;  // in the buffer, of each colour and of the end
};

// XPBD by symmetric Gauss–Seidel over the colours, and then local relaxation.
class Links final : public Set {
 public:
  Links(Device& device, const Substep& substep, std::span<const Index> links)
      : Set(device), links_(links), all_(substep.topology, links, 0) {
    const Topology& topology = substep.topology;
    has_dampers_ = std::ranges::any_of(links, [&](Index id) {
      return topology.materials[topology.links[id].material].damping > 0;
    });
    device.reserve("link", (links.size() + max_local_solves) * sizeof(CardLink));
    device.reserve("multiplier", (links.size() + max_local_solves) * sizeof(glm::vec2));
  }

  void begin_step(const Substep& substep, State& state) override {
    state_ = &state;
    if (!is_uploaded_ || !substep.link_offset.empty()) upload(substep, all_, 0);
    is_uploaded_ = substep.link_offset.empty();
    selected_.select(substep, links_,
                     std::min<double>(max_local_solves, 0.5 * static_cast<double>(links_.size())),
                     state);
    local_ = Coloured(substep.topology, selected_.links, all_.starts.back());
    upload(substep, local_, selected_.slack);
    device().upload("local_colour_start", local_.starts);
    device().fill("multiplier");
  }

  void begin_substep(const Substep& substep) override {
    is_first_ = true;
    for (Index c = 0; has_dampers_ && c < all_.colours(); ++c) run("links/damp_link", c, substep);
  }

  void solve(const Substep& substep) override {
    constexpr std::size_t workgroup = 64;
    for (Index c = 0; c < all_.colours(); ++c) run("links/solve_link", c, substep);
    const bool was_first = std::exchange(is_first_, false);
    for (Index c = all_.colours() - 1; c-- > 0;) run("links/solve_link", c, substep);
    device().run("links/solve_local_links", local_.ids.empty() ? 0 : workgroup,
                 {.arguments = {was_first, selected_.iterations, local_.colours(), 0},
                  .numbers = glm::vec4(to_float(substep.offset_scale))});
  }

  // A spring's error is its extension less T/k, with T the last substep's tension.
  void end_step(const Substep& substep) override {
    constexpr std::size_t grain = 16'384;
    const Topology& topology = substep.topology;
    multipliers_.resize(local_.starts.back());
    device().download("multiplier", multipliers_);
    const double to_force = 1 / (substep.h * substep.h);
    if (!std::ranges::all_of(topology.materials,
                             [](const LinkMaterial& each) { return each.stiffness == rigid; }))
      state_->spring_error.resize(substep.tension.size());
    parallel_each(all_.ids.size(), grain, [&](std::size_t k) {
      const Index id = all_.ids[k];
      substep.report_tension(id, multipliers_[k].y * to_force);
      const double stiffness = topology.materials[topology.links[id].material].stiffness;
      if (stiffness == rigid || stiffness == 0) return;
      const Link link = substep.link_with_offset(id);
      state_->spring_error[id] =
          link.extension(distance(substep.position[link.a], substep.position[link.b])) -
          multipliers_[k].x * to_force / stiffness;
    });
    for (std::size_t k = 0; k < local_.ids.size(); ++k) {
      const float total = multipliers_[all_.ids.size() + k].y;
      substep.report_tension(local_.ids[k], total * to_force);
      if (total != 0) state_->local_iterations[local_.ids[k]] = selected_.iterations;
    }
  }

 private:
  static constexpr std::size_t max_local_solves = 8192;  // one workgroup makes them all

  void upload(const Substep& substep, const Coloured& links, double slack) const {
    std::vector<CardLink> items;
    items.reserve(links.ids.size());
    for (const Index id : links.ids) {
      const Link& link = substep.topology.links[id];
      const LinkMaterial& material = substep.topology.materials[link.material];
      items.push_back(
          {.a = link.a,
           .b = link.b,
           .min_length =
               link.min_length > 0 ? to_float(link.min_length * (1 - slack)) : to_float(-infinity),
           .max_length = to_float(link.max_length * (1 + slack)),
           .compliance = to_float(std::min(1 / material.stiffness, 1e20)),
           .offset = substep.link_offset.empty() ? 0 : to_float(substep.link_offset[id]),
           .damping = to_float(material.damping)});
    }
    device().upload("link", items, links.starts.front());
  }

  void run(std::string_view kernel, Index colour, const Substep& substep) const {
    device().run(kernel, all_.starts[colour + 1],
                 {.first = all_.starts[colour],
                  .arguments = glm::uvec4(is_first_),
                  .numbers = glm::vec4(to_float(substep.offset_scale))});
  }

  std::span<const Index> links_;
  Coloured all_;
  LocalLinks selected_;
  Coloured local_;
  bool has_dampers_ = false;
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
