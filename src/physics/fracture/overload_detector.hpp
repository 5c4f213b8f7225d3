#pragma once

#include <span>
#include <vector>

#include "physics/model/substep.hpp"

namespace taut {

// Watches the links that can break. It is made for one topology.
class OverloadDetector {
 public:
  OverloadDetector() = default;
  explicit OverloadDetector(const Topology& topology);

  [[nodiscard]] bool possible() const { return !watched_.empty(); }

  void begin(std::span<const double> tension);

  // After a substep whose tensions have been reported: finds in each object the link of highest
  // tension, if that exceeds the break force. The others get a substep to unload; otherwise every
  // link of a rope would break at once, as all carry the same load.
  void find(const Substep& substep);

  [[nodiscard]] bool found() const { return !found_.empty(); }
  void break_found(World& world) const;

 private:
  struct Watched {
    Index object = 0;
    std::vector<Index> links;
    std::vector<double> before;  // each one's part of the step's mean tension, a substep ago
  };

  std::vector<Watched> watched_;
  std::vector<std::array<Index, 2>> found_;  // an object, and its link
};

// Leaves nothing in a world that can break.
void make_unbreakable(World& world);

}  // namespace taut
