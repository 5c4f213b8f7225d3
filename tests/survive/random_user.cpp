#include "random_user.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "app/model/add_objects.hpp"
#include "app/model/editing.hpp"
#include "app/model/readouts.hpp"
#include "app/model/settings_editor.hpp"
#include "io/errors.hpp"
#include "io/json.hpp"
#include "physics/queries.hpp"
#include "scene/edits.hpp"
#include "scene/object_transform.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting.hpp"
#include "support/scenes.hpp"

namespace taut::test {

double RandomUser::step_cost() const {
  const Topology& topology = *world().topology;
  const auto parts =
      static_cast<double>(20 + topology.particles.size() + 20 * topology.bodies.size());
  // A rope that cannot keep its length, say with a pin under the floor, takes many iterations.
  const auto overstretched = [&](const Link& link) {
    return topology.materials[link.material].stiffness == rigid &&
           topology.objects[topology.particles[link.a].object].triangles.empty() &&
           std::abs(link_strain(world().state, link)) > 0.01;
  };
  const auto overstretched_links =
      static_cast<double>(std::ranges::count_if(topology.links, overstretched));
  return (parts + 600 * overstretched_links) * world().substeps() *
         (1 + world().settings.iterations) / 2;
}

Index RandomUser::random_object() {
  if (world().topology->objects.empty()) throw InputError("there is no object");
  return static_cast<Index>(rng_.below(world().topology->objects.size()));
}

Index RandomUser::random_particle() {
  const std::vector<Index>& particles = world().topology->objects[random_object()].particles;
  if (particles.empty()) throw InputError("it has no particle");
  return rng_.choice(particles);
}

PointRef RandomUser::random_point_ref() {
  const Object& object = world().topology->objects[random_object()];
  if (!object.bodies.empty())
    return {.body = rng_.choice(object.bodies), .local_point = rng_.in_cube(0.1)};
  return {.particles = {random_particle()}};
}

std::string RandomUser::add() {
  constexpr std::size_t object_limit = 7;
  if (world().topology->objects.size() >= object_limit) {
    session_.select({.object = random_object()});
    app::delete_selection(session_);
    return "delete";
  }
  session_.camera.target = Vec3(0, 1, 0) + rng_.in_cube(1);
  if (rng_.one_in(8)) {
    const char* file = rng_.choice(std::array{"builtin:gem.obj", "builtin:torus.obj"});
    const char* use = rng_.choice(std::array{"cloth", "balloon", "body", "collider"});
    app::add_in_view(session_, make_object("mesh", {{"file", file}, {"as", use}}), false);
    return fmt::format("add {} as {}", file, use);
  }
  const app::CatalogueItem& item = rng_.choice(app::catalogue());
  app::add_catalogue_item(session_, item);
  return fmt::format("add {}", item.label);
}

std::string RandomUser::change_setting() {
  const Scene& scene = session_.comparison.scene();
  const SceneObject* object = rng_.one_in(4) ? nullptr : &scene.objects[random_object()];
  const Settings& settings = object != nullptr ? object->settings : scene.world;
  std::vector<const Setting*> offered;
  for (const Setting& each : settings.declarations()) {
    if (each.key != "backend") offered.push_back(&each);  // this program has no card
  }
  const Setting& setting = *rng_.choice(offered);
  if (setting.key == "solver" || !applies(settings, setting)) throw InputError("excluded");
  const std::string path =
      fmt::format("{}.{}", object != nullptr ? object->name : "world", setting.key);
  const auto end = [&] { return app::SliderScale(setting).value(rng_.one_in(2) ? 0 : 1); };
  Value value;
  if (!setting.choices.empty()) {
    value = rng_.choice(setting.choices);
  } else if (setting.kind == Kind::flag) {
    value = rng_.one_in(2);
  } else if (setting.kind == Kind::vector && settings.has(setting.key)) {
    Value::List parts = settings.value(setting.key).list();
    const std::size_t axis = rng_.below(3);
    parts[axis] = end();
    value = parts;
  } else if (setting.kind <= Kind::stiffness) {
    value = end();
  }
  app::SettingsEditor(session_).set(path, value);
  return fmt::format("set {}={}", path, to_json(value));
}

std::string RandomUser::edit() {
  const Index object = random_object();
  session_.select({.object = object});
  switch (rng_.below(6)) {
    case 0:
      app::delete_selection(session_);
      return "delete";
    case 1:
      app::duplicate_selection(session_);
      return "duplicate";
    case 2:
      app::rename_selection(session_, fmt::format("thing.{}", rng_.below(5)));
      return "rename";
    case 3:
      if (session_.comparison.scene().events.size() > 5) app::remove_event(session_, 0);
      app::insert_event(session_, static_cast<app::EventKind>(rng_.below(4)));
      return "add an event";
    default:
      break;
  }
  const SimilarityTransform placement{.translation = rng_.in_cube(1),
                                      .rotation = Quat(Vec3(0, 0, rng_.uniform(-3, 3))),
                                      .scale = rng_.uniform(0.7, 1.4)};
  app::edit_scene(session_, [&](Scene& scene) {
    transform_with_attachments(scene, *world().topology, object, placement);
  });
  return "move, rotate and scale";
}

std::string RandomUser::connect() {
  session_.restart();
  const auto random_anchor = [&]() -> app::PickedPoint {
    const Index index = random_object();
    const Object& object = world().topology->objects[index];
    if (!object.bodies.empty()) {
      const Index body = rng_.choice(object.bodies);
      return {.point = world().state.bodies[body].position, .object = index, .body = body};
    }
    if (object.particles.empty()) return {.point = Vec3(0, 2, 0) + rng_.in_cube(1)};
    const auto own = static_cast<Index>(rng_.below(object.particles.size()));
    return {
        .point = world().state.position[object.particles[own]], .object = index, .particle = own};
  };
  const app::PickedPoint first = random_anchor();
  const app::PickedPoint second = random_anchor();
  if (rng_.one_in(4)) {
    const std::array stroke{first.point, first.point + rng_.in_cube(1),
                            first.point + rng_.in_cube(1)};
    app::create_path(session_, first, stroke, rng_.one_in(2));
    return "draw a path";
  }
  const bool rope = rng_.one_in(2);
  (rope ? app::create_rope : app::connect_points)(session_, first, second);
  return rope ? "draw a rope" : "join";
}

std::string RandomUser::cut() {
  const Vec3 middle = world().state.position[random_particle()] + rng_.in_cube(0.02);
  const Vec3 half = rng_.in_cube(0.5);
  const Vec3 eye = middle + Vec3(0, 0, 5);
  session_.comparison.apply(Slice{{eye, eye}, {middle - half - eye, middle + half - eye}});
  return "cut";
}

std::string RandomUser::rewind() {
  Comparison& comparison = session_.comparison;
  session_.release();
  const std::int64_t now = comparison.steps();
  const std::uint64_t hash = hash_motion(world().state);
  comparison.seek(now - 1 - static_cast<std::int64_t>(rng_.below(20)));
  if (rng_.one_in(2)) return "rewind";
  comparison.seek(now);
  EXPECT_EQ(hash_motion(world().state), hash) << "after a rewind";
  return "rewind and return";
}

std::string RandomUser::save_and_open() {
  const std::string text = write_scene(session_.comparison.snapshot());
  EXPECT_EQ(input_error_of([&] {
              const Comparison opened(read_scene(text, "saved"), zero_memory_budget);
              EXPECT_EQ(opened.pane(0).world().state.position, world().state.position);
            }),
            "");
  return "save and open";
}

std::string RandomUser::random_interaction() {
  switch (rng_.below(5)) {
    case 0:
      return rewind();
    case 1: {
      const PointRef point_ref = random_point_ref();
      session_.grab(point_ref, 0);
      session_.comparison.apply(Drag{point_ref.position(world().state) + rng_.in_cube(1.5)});
      return "drag";
    }
    case 2:
      session_.comparison.apply(Blast{rng_.in_cube(3), rng_.uniform(1, 10)});
      return "blast";
    default:
      session_.release();
      return "release";
  }
}

std::string RandomUser::random_action() {
  const std::size_t pick = rng_.below(100);
  if (pick < 15) return add();
  if (pick < 45) return change_setting();
  if (pick < 52) return edit();
  if (pick < 64) return connect();
  if (pick < 70) return cut();
  if (pick < 85) return random_interaction();
  if (pick < 87) return save_and_open();
  if (pick < 90) {
    session_.comparison.apply(Pin{random_particle(), rng_.one_in(2)});
    return "pin";
  }
  if (pick < 92) {
    session_.restart();
    return "restart";
  }
  const bool back = pick < 98;
  (back ? app::undo_edit : app::redo_edit)(session_);
  return back ? "undo" : "redo";
}

}  // namespace taut::test
