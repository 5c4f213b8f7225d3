#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "physics/model/world.hpp"

namespace taut::app {

class Session;

// A remark under a control.
struct Note {
  std::string text;
  bool inactive = false;  // the control has no effect just now, and is greyed
};

Note no_effect(std::string_view reason);

// Explains why a control currently has no effect. Reuse one instance: it caches slow checks.
class Relevance {
 public:
  // A sentence, or nothing if the setting matters. In a comparison, it also names the panes that a
  // shared value does not reach.
  Note note(const Session& session, std::string_view path);

 private:
  struct DirectLinks {
    std::weak_ptr<const Topology> topology;
    bool cover_all_links = false;
  };

  std::string_view inactive_reason(const Session& session, std::size_t pane, std::string_view path);
  std::string_view iterations_inactive_reason(const World& world);
  bool has_iterated_links(const World& world);  // that no direct solver covers

  std::vector<DirectLinks> direct_links_;
};

}  // namespace taut::app
