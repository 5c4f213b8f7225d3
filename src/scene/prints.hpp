#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <vector>

#include "io/png.hpp"
#include "scene/scene.hpp"

namespace taut {

// The picture on a cloth or a balloon.
struct Print {
  std::shared_ptr<const Image> picture;  // null if it has none
  // Where the three corners of each of the object's triangles lie in it, from (0, 0) at its top
  // left to (1, 1). A tear gives a corner another particle but keeps its place, and so the picture.
  std::vector<glm::vec2> places;
};

// The scene must have been built, so that nothing is left to go wrong.
Print print_of(const Scene& scene, Index object);

Setting texture_setting();
inline bool is_no_texture(std::string_view name) {
  return name.empty() || name == "none";
}

// The picture that the `texture` key names, or null. Throws Fault.
std::shared_ptr<const Image> find_texture(const Settings& settings, const Shelf& shelf);

}  // namespace taut
