#pragma once

#include <span>
#include <vector>

#include "physics/collision/pair_finder.hpp"
#include "physics/substep.hpp"
#include "physics/touch/parts.hpp"

namespace taut {

// Where a particle is expected to go: straight on, for what is left of the step.
struct Path {
  Vec3 start{0};
  Vec3 travel{0};
  // Every point of a triangle or an edge is within `reach` of one of its corners. More than that:
  // if two features are g apart, two of their corners are within √(reach² + reach² + g²). So a
  // search among particles alone finds all the features that are close.
  double reach_squared = 0;
  double leeway = 0;  // m that it may stray from the path before the search is out of date
  double margin = 0;  // that, and half its thickness
};

void plot_paths(const Substep& substep, const Parts& parts, double time, std::vector<Path>& paths);

// A tree of bounds over the paths of all the particles. It is kept from step to step, and built
// anew when it has grown loose; what it finds does not depend on when that was.
class PathTree {
 public:
  void fit(const Topology& topology, const Parts& parts, std::span<const Path> paths);

  // The pairs of particles that may have features which touch, in no particular order.
  void find_pairs(std::vector<Pair>& pairs) const;

  // The particles that may have a feature which touches a box, in increasing order.
  void find_near(const Bounds& box, std::vector<Index>& particles) const;

 private:
  struct Item {
    Path path;
    Vec3 rest{0};
    Index particle = 0;
    Index object = 0;
    bool meets_itself = false;  // its object does
  };

  // Bounds at both ends of the paths. One box round all of them would make every part of a falling
  // cloth overlap every other.
  struct Span {
    Bounds start;
    Bounds end;
    double reach_squared = 0;
    double margin = 0;
  };

  struct Node {
    Span span;
    Index first = 0;  // of its items
    Index count = 0;
    Index second = 0;           // child; the first follows its parent. 0 in a leaf.
    Index aloof_in = no_index;  // the one object that it holds, if that does not meet itself
  };

  static Span span_of(const Path& path);
  static bool may_meet(const Span& a, const Span& b);
  static bool may_meet(const Item& a, const Item& b);

  void split(Index first, Index count);
  double refit();
  void cross(Index a, Index b, std::vector<Pair>& pairs) const;
  void cross_leaves(const Node& a, const Node& b, std::vector<Pair>& pairs) const;
  void collect(Index node, const Span& box, std::vector<Index>& particles) const;

  std::vector<Item> items_;
  std::vector<Node> nodes_;
  double built_size_ = 0;
};

}  // namespace taut
