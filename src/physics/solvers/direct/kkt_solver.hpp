#pragma once

#include <algorithm>
#include <vector>

#include "physics/constraints/constraint_row.hpp"
#include "physics/math/block_matrix.hpp"
#include "physics/model/substep.hpp"

namespace taut {

// Solves the Karush–Kuhn–Tucker (KKT) equations of bodies and their active rows,
//
//   (M/h)·ΔV - Jᵀ·Δf = load
//       J·ΔV + C·Δf = residual,       C = diag(compliance),
//
// by a sparse L·D·Lᵀ factorisation. Bodies are eliminated in order of minimum degree, each followed
// by the rows that are left on it. On a tree that goes from the leaves to the root with no fill-in,
// in linear time (Baraff 1996), and a body's block is its articulated inertia. Loops add fill-in
// between bodies.
//
// A node is a body's number here: moving bodies in the order of elimination, then the others.
class KktSolver {
 public:
  struct Edge {
    std::span<ConstraintRow> rows;
    Index a = 0;  // nodes
    Index b = 0;
  };

  // Finds the order and the pattern. The rows must stay where they are until the next call.
  void analyse(const Topology& topology, std::span<const Constraint> constraints);

  // Call when a mass, a Jacobian, a compliance or the active set has changed: any, or one edge's.
  void invalidate();
  void invalidate(const Edge& edge) { any_stale_ = fronts_[std::min(edge.a, edge.b)].stale = true; }

  // Brings the factorisation up to date.
  void factorise(const BodySubstep& substep);

  // Takes a load for each moving node, and leaves ΔV in its place. Reads each active row's
  // `residual`, and writes its `force_change`.
  void solve(std::span<Vec6> loads);

  [[nodiscard]] std::span<const Index> bodies() const { return bodies_; }  // for each node
  [[nodiscard]] std::span<const Index> moving() const { return bodies().first(fronts_.size()); }
  [[nodiscard]] std::span<const Edge> edges() const { return edges_; }  // for each constraint

 private:
  // A body at the time of its elimination, with the rows that are left on it. Its neighbours are
  // the later bodies that it is coupled to. Its diagonal block is H = L·D·Lᵀ, and what is kept of
  // its rows and its fill-in has been multiplied by L⁻¹.
  struct Front {
    Index first_neighbour = 0;
    Index degree = 0;
    Index first_edge = 0;  // in `front_edges_`
    Index edges = 0;
    Index first_fill = no_index;  // no_index if only rows couple it to its neighbours
    Index pivots = 0;             // how many of its rows are active
    std::size_t first_pivot = 0;
    std::size_t first_coupling = 0;
    std::size_t first_multiplier = 0;
    bool stale = true;
    Mat6 block{};   // H, and then L
    Vec6 inverses;  // D⁻¹
  };

  // An active row, with the Jacobian j on its front's body.
  struct Pivot {
    Vec6 jacobian;
    Vec6 response;        // the body's motion for a unit force, with the rows before it holding
    double inverse = 0;   // 1/(j·response + compliance)
    double residual = 0;  // these two in the course of a solve
    double force = 0;
    ConstraintRow* row = nullptr;
    const Vec6* on_other = nullptr;  // its Jacobian at its other end,
    Index other = 0;                 // and the node there
  };

  void build_fronts();
  [[nodiscard]] std::span<const Index> neighbours_of(const Front& front) const {
    return std::span(neighbours_).subspan(front.first_neighbour, front.degree);
  }
  Mat6& block(Index row, Index column);

  [[nodiscard]] std::span<Mat6> fill_of(const Front& front) {
    if (front.first_fill == no_index) return {};
    return {fill_.data() + front.first_fill, front.degree};
  }
  [[nodiscard]] std::span<Pivot> pivots_of(const Front& front) {
    return {pivots_.data() + front.first_pivot, front.pivots};
  }
  [[nodiscard]] std::span<Vec6> couplings_of(const Front& front, std::size_t neighbour) {
    return {couplings_.data() + front.first_coupling + neighbour * front.pivots, front.pivots};
  }

  void eliminate_body(Front& front);
  void eliminate_rows(Front& front, Index node);
  void find_couplings(const Front& front);
  void add_schur_complement(const Front& front);
  void substitute_forward(Index node, std::span<Vec6> loads);
  void substitute_backward(Index node, std::span<Vec6> motions);

  bool any_stale_ = true;
  std::vector<Index> bodies_;
  std::vector<Edge> edges_;
  std::vector<Front> fronts_;
  std::vector<Index> neighbours_;   // front by front, in increasing order
  std::vector<Index> front_edges_;  // front by front
  std::vector<Mat6> fill_;          // for each neighbour, the block B between the two; then L⁻¹·B
  std::vector<Pivot> pivots_;
  std::vector<Vec6> couplings_;      // each pivot's Jacobian on each neighbour, once eliminated
  std::vector<double> multipliers_;  // the rows' own lower triangular factor, row by row

  std::vector<Index> sorted_;  // the bodies, moving ones first
  std::vector<std::vector<Index>> graph_;
  MinimumDegree elimination_;
};

}  // namespace taut
