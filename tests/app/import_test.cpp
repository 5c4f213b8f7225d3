// Where Import puts a model.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/model/app_state.hpp"
#include "app/model/mesh_import.hpp"
#include "app/model/scene_files.hpp"
#include "io/files.hpp"
#include "render/framing.hpp"
#include "support/scenes.hpp"

namespace taut::app {
namespace {

// A figure stands on a floor at the origin.
struct Import : testing::Test {
  // Drops on the window a triangle 0.5 m wide and 1 m high, from `corner`; or a tetrahedron on it.
  void drop(const Vec3& corner, bool closed = false) {
    std::string text;
    for (const Vec3& offset : {Vec3(0), Vec3(0.5, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 0.25)}) {
      const Vec3 point = corner + offset;
      text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
    }
    text += closed ? "f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n" : "f 1 2 3\n";
    open_file(app, write_new_file(folder.path() / "cape.obj", text));
  }

  // The box around what was imported.
  Aabb finish() {
    finish_import(app);
    EXPECT_FALSE(app.mesh_import);
    const World& world = app.session.active_pane().world();
    return object_bounds(world, static_cast<Index>(world.topology->objects.size() - 1));
  }

  [[nodiscard]] std::string objection() const {
    return std::string(app.mesh_import->objection_to_file_position(app.session));
  }

  test::TemporaryFolder folder;
  AppState app{test::scene_of(
      R"({"type": "plane"}, {"type": "body", "shape": "box", "size": [0.4, 1.8, 0.4], "position": [0, 0.9, 0]})",
      "", R"("view": {"target": [0, 1, 0], "distance": 6})")};
};

TEST_F(Import, ACapeThatWasMadeToFitAFigureStaysOnIt) {
  drop({-0.25, 0.5, -0.1875});
  finish();
  EXPECT_EQ(app.session.active_pane().world().state.position.at(0), Vec3(-0.25, 0.5, -0.1875));
}

TEST_F(Import, AModelThatWouldBeLostComesIntoViewAboveTheFloor) {
  for (const auto& [corner, reason] : {std::pair{Vec3(400, 0, -90), "far from the view"},
                                       {Vec3(1, -0.5, 0), "under the ground"}}) {
    drop(corner);
    EXPECT_THAT(objection(), testing::HasSubstr(reason));
    const Aabb box = finish();
    EXPECT_GT(box.low.y, -0.02);
    EXPECT_LT(distance(box.low, Vec3(0, 1, 0)), 3);
  }
}

TEST_F(Import, ABodyIsKeptOutOfAnotherButAColliderMayGoAroundIt) {
  drop({0, 0, 0}, true);
  app.mesh_import->object.settings.set("as", "collider");
  EXPECT_EQ(objection(), "");
  app.mesh_import->object.settings.set("as", "body");
  const Aabb box = finish();
  EXPECT_FALSE(overlap(box, object_bounds(app.session.active_pane().world(), 1)));
}

TEST_F(Import, TheUsersChoiceOfPositionHoldsAndTheCameraShowsTheResult) {
  drop({400, 0, -90});
  app.mesh_import->keep_position = true;
  EXPECT_LT(distance(finish().low, Vec3(400, 0, -90)), 0.05);
  EXPECT_LT(distance(app.session.camera.target, Vec3(400, 0, -90)), 2);

  drop({400, 0, -90});
  app.mesh_import->keep_position = false;
  EXPECT_GT(distance(finish().low, Vec3(400, 0, -90)), 0.5);
}

TEST_F(Import, ADroppedStlIsTakenForASolidInMillimetresWithZUp) {
  open_file(app,
            write_new_file(folder.path() / "PART.STL",
                           "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 20 0 0\n"
                           "vertex 0 0 10\nendloop\nendfacet\nendsolid\n"));
  ASSERT_TRUE(app.mesh_import);
  EXPECT_EQ(app.mesh_import->object.settings.text("as"), "collider");
  EXPECT_THAT(app.mesh_import->report().front(), testing::EndsWith("0.02 × 0.01 × 0 m"));
}

}  // namespace
}  // namespace taut::app
