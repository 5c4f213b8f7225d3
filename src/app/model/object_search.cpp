#include "app/model/object_search.hpp"

#include <algorithm>
#include <cctype>

namespace taut::app {

std::vector<Index> search_objects(const Scene& scene, std::string_view words) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  const auto holds = [&](std::string_view text) {
    return words.empty() || !std::ranges::search(text, words, {}, lower, lower).empty();
  };
  std::vector<Index> found;
  for (Index i = 0; i < scene.objects.size(); ++i) {
    if (holds(scene.objects[i].name) || holds(scene.objects[i].type->name)) found.push_back(i);
  }
  return found;
}

}  // namespace taut::app
