#pragma once

#include <memory>
#include <string>
#include <vector>

#include "physics/world.hpp"

namespace taut {

// The full state as JSON Lines. What an object is made of is written on the first line, and again
// only when it changes. Numbers round-trip exactly.
class Trace {
 public:
  // With its line end.
  std::string line(const World& world);

 private:
  std::shared_ptr<const Topology> topology_;  // as of the last line
  std::vector<std::string> make_ups_;         // for each object, as last written
};

}  // namespace taut
