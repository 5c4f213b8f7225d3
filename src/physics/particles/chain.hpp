#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/collision/wall_contacts.hpp"
#include "physics/particles/chain_link.hpp"
#include "physics/particles/strands.hpp"
#include "physics/particles/ties.hpp"
#include "physics/substep.hpp"

namespace taut {

// Connected links that are solved all at once by Newton's method: a rope, ropes that meet at knots,
// a small net. Relaxing links one at a time passes a load along by one link in each pass, so a
// light rope under a heavy load stretches. Solved together, they carry it at once.
// Ties are part of it, so two ropes that hold one body are one chain.
class Chain {
 public:
  // Gives nothing if the strands have so many loops that solving them together would be slow.
  // `strands` are in increasing order, and `on_loop` is indexed by them.
  static std::optional<Chain> of(const Strands& graph, std::span<const Index> strands,
                                 const std::vector<bool>& on_loop);

  // Notes the velocities before any force has acted.
  void begin_substep(const Substep& substep);

  // `last_tension` is the first guess for each link of the world, and is updated.
  void solve(const Substep& substep, const WallContacts& walls, const BodySubstep& bodies,
             std::span<double> last_tension);

 private:
  // A particle, or a tied point of a body, which has no mass of its own.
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

  struct ChainTie {
    Index id = 0;  // in the world
    Index a = 0;   // in the chain
    Index b = 0;
    TieEnd end;
    double yield = 0;
    Vec3 pull{0};  // in all of this substep
  };

  // One tie's pull moves the body that another, or itself, holds.
  struct BodyMeeting {
    Index tie = 0;
    Index pulling_tie = 0;
    Index place = 0;
    Mat3 mobility{0};
  };

  explicit Chain(BlockMatrix matrix) : matrix_(std::move(matrix)) {}

  void advance(const Substep& substep, double h, int halvings);
  void prepare(const Substep& substep, double h, bool cautious);
  void spare_swing(double h);
  [[nodiscard]] double excess_speed(double h) const;
  bool converge(int most_iterations);
  void assemble();
  bool take_newton_step();
  bool update_supports();
  void finish(const Substep& substep, double h, bool converged);
  std::span<Node> particle_nodes() { return std::span(nodes_).first(particle_count_); }

  void read_ties(const Substep& substep, const BodySubstep& bodies);
  void assemble_ties();
  void pull_by_ties();

  std::vector<Node> nodes_;  // the particles, and then the points of bodies
  Index particle_count_ = 0;
  std::vector<ChainLink> links_;  // the first rows of the matrix
  std::vector<ChainTie> ties_;    // the rest
  std::vector<BodyMeeting> body_meetings_;
  std::vector<Meeting> meetings_;
  BlockMatrix matrix_;
  std::vector<Mat3> responses_;  // B of each link's row
  std::vector<Vec3> pulls_;
  bool in_one_piece_ = true;
};

}  // namespace taut
