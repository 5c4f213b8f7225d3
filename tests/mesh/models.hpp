#pragma once

#include <fmt/format.h>

#include <string>

#include "io/files.hpp"
#include "scene/scene_file.hpp"
#include "support/scenes.hpp"

namespace taut::test {

// A cube of 1 m without its face at z = 0.
inline std::string open_cube_obj() {
  return "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1\n"
         "f 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
}

inline std::string cube_obj() {
  return open_cube_obj() + "f 1 3 4 2\n";
}

// The surface y = height(x, z), 2 m square about the origin.
template <typename Height>
std::string height_field_obj(int cells, const Height& height) {
  std::string text;
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      const double x = 2.0 * column / cells - 1;
      const double z = 2.0 * row / cells - 1;
      text += fmt::format("v {} {} {}\n", x, height(x, z), z);
      if (row > 0 && column > 0) text += fmt::format("f -1 {} {} -2\n", -cells - 2, -cells - 3);
    }
  }
  return text;
}

// A scene in the folder, whose first object is the mesh `m` with these keys.
inline Scene scene_with(const TemporaryFolder& folder, const std::string& obj,
                        std::string_view keys, std::string_view others = "",
                        std::string_view world = "") {
  write_file(folder.path() / "m.obj", obj);
  return read_scene(fmt::format(R"({{"world": {{{}}}, "objects": [
                                   {{"type": "mesh", "name": "m", "file": "m.obj", {}}}{}{}]}})",
                                world, keys, others.empty() ? "" : ", ", others),
                    (folder.path() / "s.json").string());
}

}  // namespace taut::test
