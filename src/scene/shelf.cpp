#include "scene/shelf.hpp"

#include "scene/scene.hpp"

namespace taut {

std::shared_ptr<const Shelf> make_shelf(const std::string& source) {
  return std::make_shared<const Shelf>(std::filesystem::path(source).parent_path());
}

}  // namespace taut
