// Mutates good input, and requires of each reader that it refuses the result with an InputError or
// gives something that works. A case follows from its number alone. TAUT_FUZZ_FIRST and
// TAUT_FUZZ_CASES choose the numbers; each is then printed first, and a lone case's input too.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/image.hpp"
#include "io/json.hpp"
#include "io/mesh/model.hpp"
#include "lab/comparison.hpp"
#include "lab/sweep.hpp"
#include "mutations.hpp"
#include "physics/queries.hpp"
#include "render/frame.hpp"
#include "scene/build.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"
#include "support/scenes.hpp"

namespace taut::test {
namespace {

const std::string sample_folder = TAUT_SOURCE_DIR "/tests/scene/samples/";

void fuzz(std::uint64_t default_cases, const std::function<std::string(Random&)>& make,
          const std::function<void(const std::string&)>& read) {
  const std::uint64_t first = env_or("TAUT_FUZZ_FIRST", 0);
  const std::uint64_t cases = env_or("TAUT_FUZZ_CASES", default_cases);
  std::uint64_t rejected = 0;
  for (std::uint64_t number = first; number < first + cases; ++number) {
    SCOPED_TRACE(fmt::format("case {}", number));
    Random rng(number);
    const std::string input = make(rng);
    if (cases != default_cases) fmt::print(stderr, "case {}\n{}", number, cases == 1 ? input : "");
    try {
      read(input);
    } catch (const InputError&) {
      ++rejected;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }
  fmt::print("{} of {} refused\n", rejected, cases);
  if (cases < default_cases) return;
  // Otherwise the mutations are too gentle, or too rough to reach past the parser.
  EXPECT_GT(rejected, cases / 20);
  EXPECT_LT(rejected, cases - cases / 20);
}

// A scene that is valid but large is only slow.
bool is_cheap(const Scene& scene) {
  double particles = 0;
  for (const auto& [type, name, settings, line] : scene.objects) {
    if (type->count_particles != nullptr) particles += type->count_particles(settings);
    if (type->name == "terrain") particles += settings.number("cells") * 4;
  }
  const WorldSettings settings = build_world_settings(scene.world);
  const int iterations = settings.substeps.value_or(default_substeps) * settings.iterations;
  return particles > 2.0 * max_particles || (particles < 1500 && iterations <= 600);
}

bool stays_cheap(const Scene& scene) {
  std::vector<Change> changes;
  changes.reserve(scene.events.size());
  for (const Event& event : scene.events) changes.push_back(event.change);
  for (const PaneSpec& pane : scene.compare)
    std::ranges::copy(pane.changes, back_inserter(changes));
  for (const auto& saved : scene.saved_states)
    std::ranges::copy(saved->event_changes, back_inserter(changes));
  return is_cheap(scene) && std::ranges::all_of(changes, [&](const Change& change) {
           Scene trial = scene;
           if (!change.path.empty()) change_scene(trial, change);
           return is_cheap(trial);
         });
}

// A body that turns many times in a substep is paired with every particle, again and again.
bool spins_among_particles(const State& state) {
  return state.position.size() > 100 &&
         std::ranges::any_of(state.bodies, [](const BodyState& body) {
           return length(body.angular_velocity) > 1e5;
         });
}

// What was accepted must step, be measured and drawn, and open again as it was saved.
void exercise(const Scene& scene) {
  if (!stays_cheap(scene)) return;
  Comparison comparison(scene);
  if (spins_among_particles(comparison.pane(0).world().state)) return;
  for (int i = 0; i < 2; ++i) comparison.step();
  Composer().compose(comparison, initial_camera(comparison.pane(0)), {});
  const std::string saved = write_scene(comparison.snapshot());
  EXPECT_EQ(input_error_of([&] {
              const Comparison again(read_scene(saved, "saved"), zero_memory_budget);
              EXPECT_EQ(again.pane(0).world().state.position,
                        comparison.pane(0).world().state.position);
            }),
            "");
}

void exercise_text(const std::string& text) {
  exercise(read_scene(text, "fuzzed"));
}

std::vector<Scene> small_presets() {
  std::vector<Scene> scenes;
  for (const Preset& preset : test::processor_presets()) {
    if (preset.json.size() > 6000) continue;
    if (Scene scene = read_preset(preset); stays_cheap(scene)) scenes.push_back(std::move(scene));
  }
  return scenes;
}

Change extreme_change(Random& rng, const Scene& scene) {
  const SceneObject& object = rng.choice(scene.objects);
  const auto [owner, settings] =
      rng.choice(std::array<std::pair<std::string, Settings>, 5>{{{"world", scene.world},
                                                                  {"view", scene.view},
                                                                  {"*", object.settings},
                                                                  {object.name, object.settings},
                                                                  {object.name, object.settings}}});
  const Setting& setting = rng.choice(settings.declarations());
  return {fmt::format("{}.{}", owner, setting.key), extreme_value(rng, setting)};
}

std::string mutated_json(Random& rng, Value document) {
  do document = mutated(rng, document);
  while (rng.one_in(2));
  return rng.one_in(6) ? mutated_bytes(rng, to_pretty_json(document)) : to_pretty_json(document);
}

TEST(Fuzz, Scenes) {
  const std::vector<Scene> seeds = small_presets();
  fuzz(
      60,
      [&](Random& rng) {
        Scene scene = rng.choice(seeds);
        for (std::size_t i = rng.below(3); i > 0; --i) {
          input_error_of([&] { change_scene(scene, extreme_change(rng, scene)); });
        }
        for (Event& event : scene.events) event.at = 0;
        return mutated_json(rng, parse_json(write_scene(scene), ""));
      },
      exercise_text);
}

TEST(Fuzz, SavedStates) {
  std::vector<Value> seeds;
  for (const char* name : {"format-1.json", "format-1-every-type.json", "format-2.json"}) {
    seeds.push_back(parse_json(read_file(sample_folder + name, 1 << 20), ""));
  }
  fuzz(
      40,
      [&](Random& rng) {
        const Value& seed = rng.choice(seeds);
        const char* part = rng.one_in(4) ? "objects" : "state";  // edited since it was saved
        Value document = seed.with(part, mutated(rng, seed.member(part)));
        while (rng.one_in(2)) document = document.with(part, mutated(rng, document.member(part)));
        return to_json(document);
      },
      exercise_text);
}

// The input is a preset's name, and then `--set PATH=VALUE` on each line.
TEST(Fuzz, SetPaths) {
  const std::vector<Scene> seeds = small_presets();
  fuzz(
      60,
      [&](Random& rng) {
        const Scene& scene = rng.choice(seeds);
        std::string lines = scene.source + "\n";
        do {
          const Change change = extreme_change(rng, scene);
          const std::string line = change.path + "=" + to_json(change.value);
          lines += (rng.one_in(4) ? mutated_bytes(rng, line) : line) + "\n";
        } while (rng.one_in(2));
        return lines;
      },
      [](const std::string& input) {
        std::istringstream lines(input);
        std::string line;
        std::getline(lines, line);
        Scene scene = load_scene(line);
        while (std::getline(lines, line)) change_scene(scene, parse_change(line));
        exercise(scene);
      });
}

TEST(Fuzz, Ranges) {
  const std::array seeds{"a.b=0:1:0.25", "a.b=-3:9.5:1e-1", "a.b=5:1:-2", "a.b=1,2,rigid",
                         R"(a.b=[0, -9.81, 0],{"x": "a,\"b"},3)"};
  fuzz(
      2000,
      [&](Random& rng) {
        std::string text = rng.choice(seeds);
        do text = mutated_bytes(rng, text);
        while (rng.one_in(2));
        return text;
      },
      [](const std::string& text) {
        const Variation variation = parse_variation(text);
        EXPECT_THAT(variation.values.size(),
                    testing::AllOf(testing::Gt(0), testing::Le(max_sweep_runs)));
        EXPECT_TRUE(std::ranges::none_of(variation.values, [](const Value& value) {
          return value.is_number() && !std::isfinite(value.number());
        })) << text;
      });
}

// A mended mesh has only proper triangles, and can be used in each of the four ways.
void exercise_mesh(const std::string& bytes, const std::string& name) {
  const TemporaryFolder folder;
  const std::string file = write_new_file(folder.path() / name, bytes);
  const Model model =
      read_model(bytes, name, [](const std::string&) { return "newmtl m\nmap_Kd p"; });
  EXPECT_TRUE(model.uvs.empty() || model.uvs.size() == 3 * model.triangles.size());
  for (const auto& [a, b, c] : model.triangles) {
    ASSERT_LT(std::max({a, b, c}), model.points.size());
    EXPECT_TRUE(a != b && b != c && c != a);
  }
  for (const char* use : {"cloth", "balloon", "body", "collider"}) {
    input_error_of([&] {
      exercise(
          scene_of(fmt::format(R"({{"type": "mesh", "file": {}, "as": "{}"}}, {{"type": "plane"}},
          {{"type": "body", "position": [0, 1, 0]}}, {{"type": "rope", "from": [0, 0, 0], "particles": 4}})",
                               json_string(file), use),
                   R"("substeps": 2)"));
    });
  }
}

TEST(Fuzz, ObjFiles) {
  const std::array seeds{
      "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 "
      "1 1\n"
      "vt 0 0\nvt 1 1\nf 5/1 6/2 8/1 7/2\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2//1 4 8 6\nf -8 3 4 "
      "2\n",
      "v 0 0 0\nv 1 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 2 0 3\n"
      "f 1 2 3 4 5 6 \\\n 7 8 9\nf 1 2 3\nf 1 3 10\nf 10 3 1 # twice\n"};
  fuzz(
      100,
      [&](Random& rng) {
        std::string text = rng.choice(seeds);
        do text = mutated_bytes(rng, text);
        while (!rng.one_in(3));
        return text;
      },
      [](const std::string& bytes) { exercise_mesh(bytes, "m.obj"); });
}

// A damaged MTL file never refuses its model.
TEST(Fuzz, MtlFiles) {
  const std::string picture = encode_png({.width = 1, .height = 1, .rgba = {0, 0, 0, 255}});
  for (std::uint64_t number = 0; number < 300; ++number) {
    Random rng(number);
    std::string text =
        "newmtl a #1\nmap_Kd -s 2 3 1 -o 0 1 -clamp on \"p q.png\" -bm 1\nbump C:\\p.png # 2\n";
    do text = mutated_bytes(rng, text);
    while (!rng.one_in(3));
    const Model model =
        read_model("mtllib m.mtl\nusemtl a #1\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 1\nf 1/1 2/1 3/1",
                   "m", [&](const std::string& name) { return name == "m.mtl" ? text : picture; });
    EXPECT_TRUE(std::isfinite(model.uvs.at(0).x + model.uvs.at(0).y)) << text;
  }
}

TEST(Fuzz, StlFiles) {
  const std::array<std::array<float, 12>, 4> facets{{{0, 0, -1, 0, 0, 0, 0, 1, 0, 1, 0, 0},
                                                     {0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                                     {-1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0},
                                                     {1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1}}};
  std::string text = "solid a\n";
  std::string binary = "solid" + std::string(75, '1') + std::string("\4\0\0\0", 4);
  for (const auto& numbers : facets) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const std::size_t x : {3U, 6U, 9U}) {
      text += fmt::format("vertex {} {} {}\n", numbers[x], numbers[x + 1], numbers[x + 2]);
    }
    text += "endloop\nendfacet\n";
    binary.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers).append(2, '\0');
  }
  fuzz(
      100,
      [&](Random& rng) {
        std::string bytes = rng.one_in(2) ? text + "endsolid a\n" : binary;
        do bytes = mutated_bytes(rng, bytes);
        while (rng.one_in(2));
        return bytes;
      },
      [](const std::string& bytes) { exercise_mesh(bytes, "m.stl"); });
}

std::string as_glb(std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t number) {
    return std::string(reinterpret_cast<const char*>(&number), 4);
  };
  return "glTF" + word(2) + word(20 + json.size()) + word(json.size()) + "JSON" + json;
}

TEST(Fuzz, GltfFiles) {
  const Value seed =
      parse_json(read_file(TAUT_SOURCE_DIR "/tests/survive/tetrahedra.gltf", 1 << 20), "");
  fuzz(
      150,
      [&](Random& rng) {
        std::string json = mutated_json(rng, seed);
        if (!rng.one_in(4)) return json;
        return rng.one_in(4) ? mutated_bytes(rng, as_glb(json)) : as_glb(json);
      },
      [](const std::string& bytes) { exercise_mesh(bytes, "m.gltf"); });
}

TEST(Fuzz, ScenesInPictures) {
  const std::string scene = write_scene(load_scene("rope"));
  const std::string seed =
      encode_png({.width = 9, .height = 9, .rgba = std::vector<std::uint8_t>(324)}, scene);
  fuzz(
      500, [&](Random& rng) { return seed.substr(0, 8) + mutated_bytes(rng, seed.substr(8)); },
      [&](const std::string& bytes) {
        EXPECT_EQ(read_embedded_scene(bytes, "p", 1 << 20), scene);
      });
}

}  // namespace
}  // namespace taut::test
