#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "physics/math/math.hpp"

namespace taut {

struct State;
struct Substep;

// All the constraints of one type, as a batch. A method is a list of sets, on each of which it
// calls these stages, in this order (particle_solver.hpp). It knows no more about them.
class ConstraintSet {
 public:
  virtual ~ConstraintSet() = default;

  // Flags the particles whose velocities it reads or changes in the world's doubles.
  virtual void mark_particles(std::vector<bool>& /*marked*/) const {}

  // Before the first step, and again after any change of h or of a mass.
  virtual void update_coefficients(const Substep& /*substep*/) {}

  // A warm start must be kept in `state`, as a set may be made anew between any two steps.
  virtual void begin_step(const Substep& /*substep*/, State& /*state*/) {}

  // In each substep: corrects positions, before contacts are found.
  virtual void stabilise(const Substep& /*substep*/) {}
  // Before any force has acted.
  virtual void begin_substep(const Substep& /*substep*/) {}
  // After the forces: resets or warm starts the multipliers, and applies what acts only once.
  virtual void prepare(const Substep& /*substep*/) {}
  // One iteration. A set that is exact in one is left out of all but the last.
  virtual void solve(const Substep& /*substep*/) {}
  [[nodiscard]] virtual bool is_exact() const { return false; }
  // Whether the iterations may stop, by the world's tolerance.
  [[nodiscard]] virtual bool is_converged(const Substep& /*substep*/) { return true; }
  // Adds the forces not yet reported to the state's: in each substep, if a link may break.
  virtual void store(const Substep& /*substep*/) {}

  virtual void end_step(const Substep& substep) { store(substep); }

  // For error control, after a step: the substeps that would resolve it, and about how many
  // nanoseconds each takes. The cost is counted and not timed, so that a run repeats.
  [[nodiscard]] virtual double substeps_needed(const Substep& /*substep*/) const { return 0; }
  [[nodiscard]] virtual double substep_cost() const { return 0; }
};

// A scalar constraint low ≤ C ≤ high, linearised about its particles' predicted positions.
struct ParticleRow {
  double value = 0;  // C
  double low = 0;
  double high = 0;
  std::array<Vec3, 8> gradient{};  // ∇C for each particle: its Jacobian row
};

// Moves the predicted positions to the nearest at which the row holds (Müller et al. 2007). If C
// overshoots its range by ΔC, that is Δxᵢ = -wᵢ·∇ᵢC·ΔC / Σ wⱼ·|∇ⱼC|².
void project_row(const Substep& substep, std::span<const Index> particles, const ParticleRow& row);

// A type of constraint on a few particles: a value that lists them, and has one or both of
//   ParticleRow linearise(const Substep&) const   which the direct solve takes as one of its rows
//   void solve(const Substep&) const              an iteration; by default, it projects that row.
// It may also have
//   void stabilise(const Substep&) const      to correct positions before any force acts, and
//   bool is_converged(const Substep&) const   to keep the iterations from stopping early.
template <typename T>
concept ParticleConstraint = requires(const T& constraint) {
  std::span<const Index>(constraint.particles);
} && (requires { &T::linearise; } || requires { &T::solve; });

// The set of such a type, which a Topology holds. Every method solves it once in an iteration,
// after the links and before the contacts.
class ConstraintList : public ConstraintSet {
 public:
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual std::span<const Index> particles(std::size_t index) const = 0;
  void mark_particles(std::vector<bool>& marked) const final;

  [[nodiscard]] virtual bool has_rows() const = 0;
  [[nodiscard]] virtual ParticleRow linearise(std::size_t index, const Substep& substep) const = 0;

  // Removes the constraints that act on both ends of a link that has broken.
  virtual void remove_across(Index a, Index b) = 0;

  [[nodiscard]] virtual std::size_t bytes() const = 0;
  [[nodiscard]] virtual std::unique_ptr<ConstraintList> clone() const = 0;
};

// A value that holds a list for each type in use, in the order in which the types were first added.
// Copies share the lists, so add() is only for a topology that is being built.
class ConstraintLists {
 public:
  template <ParticleConstraint T>
  void add(const T& constraint) {
    if (find<T>() == nullptr) lists_.push_back(std::make_shared<ListOf<T>>());
    find<T>()->constraints.push_back(constraint);
  }

  template <ParticleConstraint T>
  [[nodiscard]] std::span<const T> of_type() const {
    const ListOf<T>* list = find<T>();
    return list == nullptr ? std::span<const T>() : list->constraints;
  }

  void remove_across(Index a, Index b) {
    for (auto& list : lists_) (list = list->clone())->remove_across(a, b);
  }

  [[nodiscard]] auto begin() const { return lists_.begin(); }
  [[nodiscard]] auto end() const { return lists_.end(); }

 private:
  template <typename T>
  struct ListOf final : ConstraintList {
    [[nodiscard]] std::size_t size() const override { return constraints.size(); }
    [[nodiscard]] std::span<const Index> particles(std::size_t index) const override {
      return constraints[index].particles;
    }
    void stabilise(const Substep& substep) override {
      if constexpr (requires { &T::stabilise; }) {
        for (const T& each : constraints) each.stabilise(substep);
      }
    }
    void solve(const Substep& substep) override {
      for (const T& each : constraints) {
        if constexpr (requires { &T::solve; }) {
          each.solve(substep);
        } else {
          project_row(substep, each.particles, each.linearise(substep));
        }
      }
    }
    [[nodiscard]] bool is_converged(const Substep& substep) override {
      if constexpr (requires { &T::is_converged; }) {
        return std::ranges::all_of(constraints,
                                   [&](const T& each) { return each.is_converged(substep); });
      }
      return true;
    }
    [[nodiscard]] bool has_rows() const override {
      return requires { &T::linearise; };
    }
    [[nodiscard]] ParticleRow linearise(std::size_t index, const Substep& substep) const override {
      if constexpr (requires { &T::linearise; }) return constraints[index].linearise(substep);
      return {};
    }
    void remove_across(Index a, Index b) override {
      std::erase_if(constraints, [&](const T& each) {
        return std::ranges::count(each.particles, a) > 0 &&
               std::ranges::count(each.particles, b) > 0;
      });
    }
    [[nodiscard]] std::size_t bytes() const override { return constraints.size() * sizeof(T); }
    [[nodiscard]] std::unique_ptr<ConstraintList> clone() const override {
      return std::make_unique<ListOf>(*this);
    }

    std::vector<T> constraints;
  };

  template <typename T>
  [[nodiscard]] ListOf<T>* find() const {
    for (const auto& list : lists_) {
      if (auto* found = dynamic_cast<ListOf<T>*>(list.get())) return found;
    }
    return nullptr;
  }

  std::vector<std::shared_ptr<ConstraintList>> lists_;
};

}  // namespace taut
