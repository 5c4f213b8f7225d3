#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cctype>

#include "model_files.hpp"
#include "physics/geometry/shapes.hpp"
#include "scene/build.hpp"
#include "scene/presets.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

// A tetrahedron: the corners of each of its triangles.
const std::vector<std::vector<float>> stl_triangles{{0, 0, 0, 0, 20, 0, 10, 0, 0},
                                                    {0, 0, 0, 10, 0, 0, 0, 0, 30},
                                                    {0, 0, 0, 0, 0, 30, 0, 20, 0},
                                                    {10, 0, 0, 0, 20, 0, 0, 0, 30}};

std::string binary_stl(std::string header, std::uint32_t count = 4) {
  header.resize(80, ' ');
  header += bytes_of<std::uint32_t>({count});
  for (const auto& corners : stl_triangles) {
    header += std::string(12, '\xFF') + bytes_of(corners) + std::string(2, '\0');
  }
  return header;
}

std::string text_stl(std::string_view line_end = "\n", std::string_view normal = "0 0 0") {
  std::string text = fmt::format("solid my vertex #1{}", line_end);
  for (const auto& corners : stl_triangles) {
    text += fmt::format(" facet normal {1}{0}  outer loop{0}", line_end, normal);
    for (std::size_t x = 0; x < 9; x += 3) {
      text += fmt::format("\tvertex {:e} {} {:+}{}", corners[x], corners[x + 1], corners[x + 2],
                          line_end);
    }
    text += fmt::format("  endloop{0} endfacet{0}", line_end);
  }
  return text + "endsolid my vertex #1";
}

void expect_tetrahedron(const Model& model) {
  EXPECT_THAT(model.points,
              testing::ElementsAre(Vec3(0), Vec3(0, 20, 0), Vec3(10, 0, 0), Vec3(0, 0, 30)));
  EXPECT_EQ(model.triangles.size(), 4);
  EXPECT_EQ(model.not_closed_reason, "");
}

TEST(StlFiles, ATetrahedronIsTheSameHoweverItWasExported) {
  std::string capitals = text_stl();
  for (char& c : capitals) c = static_cast<char>(std::toupper(c));
  std::string two_solids = text_stl();
  two_solids.insert(two_solids.rfind(" facet"), "end solid a\nsolid\ncolor 1 0 0\n");
  std::string wide = "\xFF\xFE";
  for (const char c : text_stl()) wide += {c, '\0'};
  int form = 0;
  for (const std::string& bytes :
       {text_stl(), text_stl("\r\n"), text_stl("\r"), text_stl(" "),
        text_stl("\n", "nan -1.#IND 0"), text_stl("\n", ""), capitals, two_solids, wide,
        text_stl() + '\0', binary_stl(""), binary_stl("solid part\nfacet normal"),
        binary_stl("glTF"), binary_stl("{"), binary_stl(std::string(80, '\0'))}) {
    SCOPED_TRACE(form++);
    for (const char* name : {"m.stl", "m"}) expect_tetrahedron(model_among(name, bytes));
  }
  for (const std::string& bytes : {binary_stl("solid") + "\r\n", binary_stl("solid", 0)}) {
    expect_tetrahedron(model_among("M.STL", bytes));
  }
}

TEST(StlFiles, ADamagedOneSaysWhereOrWhatIsMissing) {
  const auto error_of = [](const std::string& bytes) {
    return input_error_of([&] { model_among("m.stl", bytes); });
  };
  const std::string text = text_stl();
  EXPECT_THAT(error_of(binary_stl("solid").substr(0, 200)),
              HasSubstr("truncated: it should hold 4"));
  EXPECT_THAT(error_of(text.substr(0, text.find("endloop"))),
              HasSubstr("m.stl:6: the file is truncated"));
  EXPECT_THAT(error_of("solid\nfacet\nvertex 0,5 0 0"),
              HasSubstr("m.stl:3: \"0,5\" is not a number"));
  EXPECT_THAT(error_of("solid\nfacet\nvertex 0 0 0\nendloop"),
              HasSubstr(":4: a facet needs three"));
  EXPECT_THAT(error_of("v 0 0 0"), HasSubstr("m.stl:1: \"v\" is not a keyword of STL"));
  EXPECT_THAT(error_of("solid\nendsolid"), HasSubstr("no faces"));
  EXPECT_THAT(model_among("m.stl", text.substr(0, text.rfind(" facet"))).notes,
              testing::Contains(HasSubstr("may be truncated")));
  EXPECT_THAT(model_among("m.stl", binary_stl("", 3)).notes,
              testing::Contains("skipped 50 bytes after its last triangle"));
}

TEST(StlFiles, InPlaceOfASceneOneStandsOnAFloorInMillimetresWithZUp) {
  const TemporaryFolder folder;
  const Scene scene =
      load_scene(write_new_file(folder.path() / "my.part.STL", binary_stl("solid")));
  EXPECT_EQ(scene.objects.front().name, "my-part");
  const World world = build_world(scene);
  const Aabb box = aabb_of(world.topology->bodies.at(0).shape, world.state.bodies[0].pose());
  EXPECT_LT(distance(box.low, Vec3(-0.005, 0, -0.01)), 1e-6);
  EXPECT_LT(distance(box.high, Vec3(0.005, 0.03, 0.01)), 1e-6);
  EXPECT_EQ(world.topology->planes.size(), 1);
}

}  // namespace
}  // namespace taut::test
