#include "physics/solvers/direct/kkt_solver.hpp"
#include <glm/matrix.hpp>
#include <limits>
#include <numeric>
#include <utility>

namespace taut {
namespace {

void set_mass_matrix(Mat6& m, const BodyMassData& mass_data, double h) {
  const double mass = 1 / (h * mass_data.inverse_mass);
  const glm::dmat3 inertia = inverse(h * mass_data.inverse_inertia);
#pragma GCC unroll 3
  for (int i = 0; i < 3; ++i) {
    m[i] = {glm::dmat3(mass)[i], Vec3(0)};
    m[3 + i] = {Vec3(0), inertia[i]};
  }
}

// u -= s·v, in the pairs from that of element `first` on.
[[gnu::always_inline]] inline void subtract_from(std::size_t first, Vec6& u, double s,
                                                 const Vec6& v) {
#pragma GCC unroll 3
  for (std::size_t i = first / 2; i < 3; ++i) u.pairs[i] -= s * v.pairs[i];
}

// Finds m = L·D·Lᵀ from the lower triangle of m. Leaves L there, with zeros for its unit diagonal,
// and returns D⁻¹. An explicit inverse would be quicker to apply, but is too inexact where a loop
// has made m very stiff.
Vec6 factorise_block(Mat6& m) {
  Vec6 inverses;
#pragma GCC unroll 6
  for (std::size_t k = 0; k < 6; ++k) {
    const double inverse = inverses.pairs[k / 2][k % 2] = 1 / m[k][k];
    Vec6 column = inverse * m[k];
#pragma GCC unroll 6
    for (std::size_t i = k + 1; i < 6; ++i) subtract_from(i, m[i], m[k][i], column);
    column.pairs[k / 2][0] = column.pairs[k / 2][k % 2] = 0;
    m[k] = column;
  }
  return inverses;
}

// L⁻¹·v
[[gnu::always_inline]] inline Vec6 forward(const Mat6& l, Vec6 v) {
#pragma GCC unroll 5
  for (std::size_t k = 0; k < 5; ++k) subtract_from(k + 1, v, v[k], l[k]);
  return v;
}

// L⁻ᵀ·v
[[gnu::always_inline]] inline Vec6 backward(const Mat6& l, const Vec6& v) {
  std::array<double, 6> x{v[0], v[1], v[2], v[3], v[4], v[5]};
#pragma GCC unroll 5
  for (std::size_t k = 5; k > 0; --k) {
#pragma GCC unroll 5
    for (std::size_t i = 0; i < k; ++i) x[i] -= l[i][k] * x[k];
  }
  return {Vec3(x[0], x[1], x[2]), Vec3(x[3], x[4], x[5])};
}

}  // namespace

// Whatever does not move counts as one neighbour, so a tree that hangs from it is eliminated toward
// it. The other way round, each body would hand its neighbour an all but infinite inertia.
void KktSolver::analyse(const Topology& topology, std::span<const Constraint> constraints) {
  const auto key = [&](Index body) { return std::pair(!is_dynamic(topology, body), body); };
  sorted_.clear();
  for (const Constraint& each : constraints) sorted_.insert(sorted_.end(), {each.a, each.b});
  sort_distinct(sorted_, key);
  const auto place = [&](Index body) {
    return static_cast<Index>(std::ranges::lower_bound(sorted_, key(body), {}, key) -
                              sorted_.begin());
  };
  const auto count = static_cast<Index>(
      std::ranges::count_if(sorted_, [&](Index body) { return is_dynamic(topology, body); }));

  graph_.resize(std::max<std::size_t>(graph_.size(), count));
  const std::span graph = std::span(graph_).first(count);
  for (std::vector<Index>& list : graph) list.clear();
  edges_.clear();
  for (const Constraint& each : constraints) {
    const Edge& edge = edges_.emplace_back(Edge{each.rows, place(each.a), place(each.b)});
    if (edge.a < count) graph[edge.a].push_back(std::min(edge.b, count));
    if (edge.b < count) graph[edge.b].push_back(std::min(edge.a, count));
  }
  for (std::vector<Index>& list : graph) sort_distinct(list);
  elimination_.eliminate(graph, std::numeric_limits<std::size_t>::max());

  const auto node = [&](Index i) { return i < count ? elimination_.ranks()[i] : i; };
  bodies_.resize(sorted_.size());
  for (Index i = 0; i < sorted_.size(); ++i) bodies_[node(i)] = sorted_[i];
  for (Edge& edge : edges_) edge = {edge.rows, node(edge.a), node(edge.b)};
  for (std::vector<Index>& list : graph) {
    std::erase(list, count);
    std::ranges::transform(list, list.begin(), node);
    std::ranges::sort(list);
  }
  build_fronts();
}

void KktSolver::build_fronts() {
  const auto owner = [&](Index edge) { return std::min(edges_[edge].a, edges_[edge].b); };
  front_edges_.resize(edges_.size());
  std::iota(front_edges_.begin(), front_edges_.end(), Index{0});
  std::ranges::sort(front_edges_, {}, [&](Index edge) { return std::pair(owner(edge), edge); });

  fronts_.assign(elimination_.order().size(), {});
  neighbours_.clear();
  Index next_edge = 0;
  Index fills = 0;
  std::size_t rows = 0;
  std::size_t couplings = 0;
  std::size_t multipliers = 0;
  for (Index node = 0; node < fronts_.size(); ++node) {
    Front& front = fronts_[node];
    const std::vector<Index>& later = graph_[elimination_.order()[node]];
    front.first_neighbour = static_cast<Index>(neighbours_.size());
    front.degree = static_cast<Index>(later.size());
    neighbours_.insert(neighbours_.end(), later.begin(), later.end());
    // Fill-in lands on each neighbour but the last. Where it lies is settled at that one's turn.
    if (front.first_fill != no_index) front.first_fill = std::exchange(fills, fills + front.degree);
    for (std::size_t i = 0; i + 1 < later.size(); ++i) fronts_[later[i]].first_fill = 0;

    front.first_edge = next_edge;
    std::size_t own = 0;  // rows
    for (; next_edge < edges_.size() && owner(front_edges_[next_edge]) == node; ++next_edge) {
      own += edges_[front_edges_[next_edge]].rows.size();
    }
    front.first_pivot = std::exchange(rows, rows + own);
    front.first_coupling = std::exchange(couplings, couplings + own * front.degree);
    front.first_multiplier = std::exchange(multipliers, multipliers + own * own / 2);
    front.edges = next_edge - front.first_edge;
  }
  fill_.resize(fills);
  pivots_.resize(rows);
  couplings_.resize(couplings);
  multipliers_.resize(multipliers);
}

Mat6& KktSolver::block(Index row, Index column) {
  Front& front = fronts_[row];
  if (row == column) return front.block;
  const std::span<const Index> later = neighbours_of(front);
  return fill_[front.first_fill + (std::ranges::lower_bound(later, column) - later.begin())];
}

// A front depends only on those that it is a neighbour of, so a change reaches just the fronts
// between it and the root.
void KktSolver::factorise(const BodySubstep& substep) {
  if (!std::exchange(any_stale_, false)) return;
  for (std::size_t node = 0; node < fronts_.size(); ++node) {
    Front& front = fronts_[node];
    if (!front.stale) continue;
    for (const Index later : neighbours_of(front)) fronts_[later].stale = true;
    set_mass_matrix(front.block, substep.mass_data[bodies_[node]], substep.h);
    std::ranges::fill(fill_of(front), Mat6{});
  }
  for (Index node = 0; node < fronts_.size(); ++node) {
    Front& front = fronts_[node];
    if (std::exchange(front.stale, false)) {
      eliminate_body(front);
      eliminate_rows(front, node);
      find_couplings(front);
    }
    add_schur_complement(front);
  }
}

void KktSolver::invalidate() {
  for (Front& front : fronts_) front.stale = true;
  any_stale_ = true;
}

void KktSolver::eliminate_body(Front& front) {
  front.inverses = factorise_block(front.block);
  for (Mat6& between : fill_of(front)) {
    for (Vec6& column : between) column = forward(front.block, column);
  }
}

// The Cholesky factorisation of J·H⁻¹·Jᵀ + C, over the rows of one front. That matrix is never
// formed: its entry for two rows is one's Jacobian times the other's response.
void KktSolver::eliminate_rows(Front& front, Index node) {
  Pivot* const pivots = pivots_.data() + front.first_pivot;
  double* multiplier = multipliers_.data() + front.first_multiplier;
  Index count = 0;
  for (const Index i : std::span(front_edges_).subspan(front.first_edge, front.edges)) {
    const Edge& edge = edges_[i];
    const bool is_a = edge.a == node;
    for (ConstraintRow& row : edge.rows) {
      if (!row.active()) continue;
      Pivot& pivot = pivots[count++];
      pivot.jacobian = forward(front.block, is_a ? row.jacobian.a : row.jacobian.b);
      pivot.row = &row;
      pivot.on_other = is_a ? &row.jacobian.b : &row.jacobian.a;
      pivot.other = is_a ? edge.b : edge.a;
    }
  }
  front.pivots = count;
  for (Index i = 0; i < count; ++i) {
    const Vec6 jacobian = pivots[i].jacobian;
    Vec6 response = front.inverses * jacobian;
    for (const Pivot& before : std::span(pivots, i)) {
      const double factor = dot(jacobian, before.response) * before.inverse;
      response -= factor * before.response;
      *multiplier++ = factor;
    }
    pivots[i].response = response;
    pivots[i].inverse = 1 / (std::max(dot(jacobian, response), 0.0) + pivots[i].row->compliance);
  }
}

// Each row's Jacobian z on each neighbour, once the body and the rows before it are eliminated.
void KktSolver::find_couplings(const Front& front) {
  const std::span<const Index> later = neighbours_of(front);
  const std::span<const Pivot> pivots = pivots_of(front);
  const std::span<const Mat6> fill = fill_of(front);
  for (std::size_t n = 0; n < later.size(); ++n) {
    const std::span<Vec6> couplings = couplings_of(front, n);
    const double* multiplier = multipliers_.data() + front.first_multiplier;
    for (std::size_t i = 0; i < pivots.size(); ++i) {
      Vec6 coupling = pivots[i].other == later[n] ? *pivots[i].on_other : Vec6();
      if (!fill.empty()) coupling -= transposed_times(fill[n], front.inverses * pivots[i].jacobian);
      for (const Vec6& before : couplings.first(i)) coupling -= *multiplier++ * before;
      couplings[i] = coupling;
    }
  }
}

// The block between the neighbours m and n loses Bₘᵀ·H⁻¹·Bₙ to the body, where B is the fill-in,
// and gains zₘ·zₙᵀ/d from each row with the pivot d.
void KktSolver::add_schur_complement(const Front& front) {
  const std::span<const Index> later = neighbours_of(front);
  const std::span<const Pivot> pivots = pivots_of(front);
  const std::span<const Mat6> fill = fill_of(front);
  for (std::size_t m = 0; m < later.size(); ++m) {
    if (!fronts_[later[m]].stale) continue;
    const std::span<const Vec6> on_m = couplings_of(front, m);
    for (std::size_t n = m; n < later.size(); ++n) {
      const std::span<const Vec6> on_n = couplings_of(front, n);
      Mat6& between = block(later[m], later[n]);
      for (std::size_t k = 0; !fill.empty() && k < 6; ++k) {
        between[k] -= transposed_times(fill[m], front.inverses * fill[n][k]);
      }
      for (std::size_t i = 0; i < pivots.size(); ++i) {
        const Vec6 scaled = pivots[i].inverse * on_m[i];
        const Vec6 other = on_n[i];
#pragma GCC unroll 6
        for (std::size_t k = 0; k < 6; ++k) between[k] += other[k] * scaled;
      }
    }
  }
}

// The rows' forces if the neighbours stood still, and the load that this puts on the neighbours.
void KktSolver::substitute_forward(Index node, std::span<Vec6> loads) {
  const Front& front = fronts_[node];
  const std::span<const Index> later = neighbours_of(front);
  const std::span<Pivot> pivots = pivots_of(front);
  const std::span<const Mat6> fill = fill_of(front);
  const Vec6 motion = loads[node] = front.inverses * forward(front.block, loads[node]);
  const double* multiplier = multipliers_.data() + front.first_multiplier;
  for (std::size_t i = 0; i < pivots.size(); ++i) {
    double residual = pivots[i].row->residual - dot(pivots[i].jacobian, motion);
    for (const Pivot& before : pivots.first(i)) residual -= *multiplier++ * before.residual;
    pivots[i].residual = residual;
  }
  for (std::size_t n = 0; n < later.size(); ++n) {
    const std::span<const Vec6> couplings = couplings_of(front, n);
    Vec6 passed = loads[later[n]];
    if (!fill.empty()) passed -= transposed_times(fill[n], motion);
    for (std::size_t i = 0; i < pivots.size(); ++i) {
      passed += pivots[i].residual * pivots[i].inverse * couplings[i];
    }
    loads[later[n]] = passed;
  }
}

// The same with the neighbours' motion, which is now known.
void KktSolver::substitute_backward(Index node, std::span<Vec6> motions) {
  const Front& front = fronts_[node];
  const std::span<const Index> later = neighbours_of(front);
  const std::span<Pivot> pivots = pivots_of(front);
  const std::span<const Mat6> fill = fill_of(front);
  Vec6 motion = motions[node];
  for (std::size_t n = 0; n < later.size(); ++n) {
    const std::span<const Vec6> couplings = couplings_of(front, n);
    const Vec6 theirs = motions[later[n]];
    if (!fill.empty()) motion -= front.inverses * (fill[n] * theirs);
    for (std::size_t i = 0; i < pivots.size(); ++i) pivots[i].residual -= dot(couplings[i], theirs);
  }
  for (Pivot& pivot : pivots) {
    pivot.force = pivot.residual * pivot.inverse;
    motion += pivot.force * pivot.response;
  }
  motions[node] = backward(front.block, motion);
  for (std::size_t i = pivots.size(); i-- > 0;) {
    const double force = pivots[i].row->force_change = pivots[i].force;
    const double* const multipliers =
        multipliers_.data() + front.first_multiplier + (i * i - i) / 2;
    for (std::size_t k = 0; k < i; ++k) pivots[k].force -= multipliers[k] * force;
  }
}

void KktSolver::solve(std::span<Vec6> loads) {
  const auto count = static_cast<Index>(fronts_.size());
  for (Index node = 0; node < count; ++node) substitute_forward(node, loads);
  for (Index node = count; node-- > 0;) substitute_backward(node, loads);
}

}  // namespace taut
