#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/collision/wall_contacts.hpp"
#include "physics/particles/chain_link.hpp"
#include "physics/substep.hpp"

namespace taut {

// Connected links that are solved all at once by Newton's method: a rope, ropes that meet at knots,
// a small net. Relaxing links one at a time passes a load along by one link in each pass, so a
// light rope under a heavy load stretches. Solved together, they carry it at once.
class Chain {
 public:
  // Gives nothing if the links have so many loops that solving them together would be slow.
  // `on_loop` is indexed by the world's links.
  static std::optional<Chain> of(const Topology& topology, std::span<const double> inverse_mass,
                                 std::span<const Index> links, const std::vector<bool>& on_loop);

  // Notes the velocities before any force has acted.
  void begin_substep(const Substep& substep);

  // `last_tension` is the first guess for each link of the world, and is updated.
  void solve(const Substep& substep, const WallContacts& walls, std::span<double> last_tension);

 private:
  // Moves are in m, over the interval being solved: a substep, or a part of one.
  struct Node {
    Index particle = 0;
    double inverse_mass = 0;
    Vec3 velocity{0};   // at the start of the interval
    Vec3 kick{0};       // the acceleration that everything else gives it
    Vec3 travelled{0};  // in the earlier intervals of this substep
    Vec3 unlinked{0};   // its move if the links did not pull
    Vec3 pulled{0};     // its move with their pulls, but no wall
    Vec3 move{0};       // Newton's answer so far
    Support support;    // the nearest wall
    bool supported = false;

    // A move, ended at the wall if the node is leaning on it.
    [[nodiscard]] Vec3 stopped(const Vec3& free_move) const;
  };

  // Link `column` moves a node that link `row` ends at.
  struct Meeting {
    Index row = 0;
    Index node = 0;
    Index place = 0;  // of block (row, column)
    double sign = 1;  // + if the node is the same end of both
  };

  explicit Chain(BlockMatrix matrix) : matrix_(std::move(matrix)) {}

  void advance(const Substep& substep, double h, int halvings);
  void prepare(const Substep& substep, double h, bool cautious);
  bool converge(int most_iterations);
  void assemble();
  bool take_newton_step();
  bool update_supports();
  void finish(const Substep& substep, double h, bool converged);

  std::vector<Node> nodes_;
  std::vector<ChainLink> links_;
  std::vector<Meeting> meetings_;
  BlockMatrix matrix_;
  std::vector<Mat3> responses_;  // B of each link's row
  std::vector<Vec3> pulls_;
  bool in_one_piece_ = true;
};

}  // namespace taut
