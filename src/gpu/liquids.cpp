#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "gpu/sets.hpp"
#include "physics/matter/liquid_films.hpp"
#include "physics/matter/liquid_grid.hpp"
#include "physics/matter/liquid_modulus.hpp"
#include "physics/model/impulse_log.hpp"

namespace taut::gpu {
namespace {

// These three are as in liquid.glsl.
struct CardLiquid {
  glm::vec3 origin{0};
  float spacing = 0;
  glm::uvec3 cell_bits{0};
  Index count = 0;
  glm::vec3 bulk_low{0};
  float modulus = 0;
  glm::vec3 bulk_high{0};
  float relaxation = 0;
};

struct Drop {
  glm::vec3 velocity_change{0};
  float wall_fill = 0;
  Index particle = 0;
  float compression = 0;
  float mean_compression = 0;
  float pressure = 0;
  float viscosity = 0;
  float wall_viscosity = 0;
  glm::uvec2 scratch{0};
};

// As in liquid_grid.comp.
struct FilmSample {
  glm::vec3 offset{0};
  Index drop = 0;
  glm::vec4 velocity_change{0};
};

constexpr std::size_t place_bytes = 48;

// A cubic lattice has 56, and 73 at the greatest compression.
constexpr Index max_neighbours = 88;

// At least four cells along each axis, so that the 27 round a particle are all different, and no
// more in all than there are particles.
glm::uvec3 cell_bits_for(const Vec3& size_in_cells, std::size_t particles) {
  constexpr double max_side = 1 << 20;
  glm::uvec3 bits(0);
  for (int axis = 0; axis < 3; ++axis)
    bits[axis] = std::bit_width(static_cast<Index>(std::fmin(size_in_cells[axis], max_side)) + 2);
  while (bits.x + bits.y + bits.z > std::max<Index>(std::bit_width(particles), 6))
    --bits[greatest_axis(Vec3(bits))];
  return bits;
}

class Liquids final : public Set {
 public:
  Liquids(Device& device, const Topology& topology, const Boundaries& boundaries,
          Contacts& contacts)
      : Set(device),
        modulus_(topology),
        films_(topology, boundaries, modulus_.lightest().spacing),
        contacts_(contacts) {}

  void begin_step(const Substep& substep, State& state) override {
    state_ = &state;
    modulus_.begin_step(substep, state);
    drops_.clear();
    if (modulus_.particles().empty()) return;
    const double spacing = modulus_.lightest().spacing;
    const Vec3& first = substep.position[modulus_.particles()[0]];
    Aabb all{first, first};
    Aabb bulk{Vec3(infinity), Vec3(-infinity)};
    for (const Index i : modulus_.particles()) {
      const Liquid& liquid = *substep.topology.owner_of(i).as<Liquid>();
      const std::span<const double> own = variables_of(substep.topology, i);
      drops_.push_back({.particle = i,
                        .compression = to_float(own[Liquid::compression]),
                        .mean_compression = to_float(own[Liquid::mean_compression]),
                        .viscosity = to_float(modulus_.viscosity_of(liquid, substep) / spacing),
                        .wall_viscosity = to_float(liquid.viscosity)});
      const Aabb point{substep.position[i], substep.position[i]};
      all = merged(all, point);
      if (own[Liquid::compression] > 0) bulk = merged(bulk, point);
    }
    upload(all, bulk.low.x < infinity ? bulk : all);
  }

  void begin_substep(const Substep& substep) override { films_.begin_substep(substep); }

  // Each step begins with a search, so that no result depends on when the last one was.
  void prepare(const Substep& substep) override {
    if (drops_.empty()) return;
    if (substep.index > 0)
      device().run("liquid_grid/move_point", drops_.size(),
                   {.numbers = glm::vec4(Liquid::search_margin)});
    if (substep.index == 0 || take_status(device()).is_stale != 0) search();
    device().run(
        "liquids/find_pressure", drops_.size(),
        {.numbers = {Liquid::unrelaxed_share, Liquid::bulk_damping, Liquid::max_compression, 0}});
    if (substep.index == 0 && contacts_.bodies().are_dynamic) find_films(substep);
    device().run("liquids/apply_pressure", drops_.size());
    if (!substep.topology.triangles.empty())
      device().run("liquids/apply_changes", substep.position.size());
    if (contacts_.bodies().are_dynamic) apply_films(substep);
    contacts_.bodies().exchange(*substep.bodies);
  }

  void end_step(const Substep& substep) override {
    device().download("drop", drops_);
    for (const Drop& drop : drops_) {
      const std::span<double> own = variables_of(substep.topology, drop.particle);
      own[Liquid::compression] = drop.compression;
      own[Liquid::mean_compression] = drop.mean_compression;
      own[Liquid::pressure] = drop.pressure;
    }
    modulus_.end_step(substep, *state_);
    if (!drops_.empty() && contacts_.bodies().are_dynamic)
      films_.report_loads(substep, state_->contact_loads);
  }

  [[nodiscard]] double substeps_needed(const Substep& substep) const override {
    return modulus_.substeps_needed(substep);
  }
  [[nodiscard]] double substep_cost() const override { return modulus_.substep_cost(); }

 private:
  [[nodiscard]] std::span<double> variables_of(const Topology& topology, Index particle) const {
    return std::span(state_->internal[topology.particles[particle].object])
        .subspan(Liquid::variables_of(particle - topology.owner_of(particle).particles[0]));
  }

  void upload(const Aabb& all, const Aabb& bulk) {
    const double spacing = modulus_.lightest().spacing;
    origin_ = (bulk.low + bulk.high) / 2.0;
    const CardLiquid liquid{
        .origin = origin_,
        .spacing = to_float(spacing),
        .cell_bits =
            cell_bits_for((all.high - all.low) / (spacing * LiquidGrid::cell_size), drops_.size()),
        .count = static_cast<Index>(drops_.size()),
        .bulk_low = (bulk.low - Vec3(origin_)) / spacing,
        .modulus = to_float(modulus_.acting()),
        .bulk_high = (bulk.high - Vec3(origin_)) / spacing,
        .relaxation = to_float(modulus_.relaxation())};
    cell_count_ = std::size_t{1} << (liquid.cell_bits.x + liquid.cell_bits.y + liquid.cell_bits.z);
    device().upload("liquid", std::span(&liquid, 1));
    device().upload("drop", drops_);
    device().reserve("grid_cell", cell_count_ * sizeof(glm::uvec2));
    device().reserve("unordered", drops_.size() * sizeof(Index));
    device().reserve("place", drops_.size() * place_bytes);
    device().reserve("neighbour", drops_.size() * (1 + max_neighbours) * sizeof(Index));
  }

  void search() {
    device().fill("grid_cell");
    device().run("liquid_grid/count_drop", drops_.size());
    device().run("liquid_grid/allocate_cell", cell_count_);
    take_status(device());
    device().run("liquid_grid/scatter_drop", drops_.size());
    device().run("liquid_grid/order_drop", drops_.size());
    device().run("liquid_grid/list_neighbours", drops_.size(),
                 {.arguments = glm::uvec4(max_neighbours)});
    take_status(device());
    contacts_.pairs().find_nearest_faces((1 + Liquid::search_margin) * modulus_.lightest().spacing);
  }

  // The films act only on bodies, so they are the processor's. It still has the step's first
  // positions.
  void find_films(const Substep& substep) {
    const std::span<const Index> particles = modulus_.particles();
    const auto drop_of = [&](Index particle) {
      return static_cast<Index>(std::ranges::lower_bound(particles, particle) - particles.begin());
    };
    device().download("drop", drops_);
    grid_.sort(particles, substep.position, modulus_.lightest().spacing);
    films_.find(substep, grid_, [&](Index slot) {
      const Index i = grid_.particle_in(slot);
      return LiquidFilms::Reading{variables_of(substep.topology, i)[Liquid::pressure],
                                  drops_[drop_of(i)].wall_fill};
    });
    samples_.clear();
    for (const LiquidFilms::Sample& sample : films_.samples())
      samples_.push_back({.drop = drop_of(sample.particle)});
    device().upload("film_sample", samples_);
  }

  void apply_films(const Substep& substep) {
    device().run("liquid_grid/sample_film", samples_.size());
    device().download("film_sample", samples_);
    for (std::size_t k = 0; k < samples_.size(); ++k) {
      films_.samples()[k].position = Vec3(origin_) + Vec3(samples_[k].offset);
      films_.samples()[k].velocity_change = samples_[k].velocity_change;
    }
    films_.apply(substep);
    if (substep.log == nullptr) return;
    std::vector<ContactLoad> loads;
    films_.report_loads(substep, loads);
    substep.log->add(substep, loads);
  }

  LiquidModulus modulus_;
  LiquidFilms films_;
  LiquidGrid grid_;  // for the films
  std::vector<FilmSample> samples_;
  glm::vec3 origin_{0};
  Contacts& contacts_;
  State* state_ = nullptr;
  std::vector<Drop> drops_;
  std::size_t cell_count_ = 0;
};

}  // namespace

std::unique_ptr<Set> make_liquids(Device& device, const Substep& substep,
                                  const Boundaries& boundaries, Contacts& contacts) {
  if (lightest_liquid(substep.topology) == nullptr) return nullptr;
  return std::make_unique<Liquids>(device, substep.topology, boundaries, contacts);
}

}  // namespace taut::gpu
