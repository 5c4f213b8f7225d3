#include "support/scenes.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "io/errors.hpp"
#include "scene/scene_file.hpp"

namespace taut::test {

Scene scene_of(std::string_view objects, std::string_view world, std::string_view more) {
  return read_scene(fmt::format(R"({{"format": 1, "world": {{{}}}, "objects": [{}]{}{}}})", world,
                                objects, more.empty() ? "" : ", ", more),
                    "test.json");
}

std::vector<Preset> processor_presets() {
  std::vector<Preset> all(presets().begin(), presets().end());
  std::erase_if(all, [](const Preset& preset) { return preset.needs_gpu(); });
  return all;
}

void run_for(Sandbox& sandbox, double seconds,
             const std::function<void(const World&)>& after_step) {
  const long steps = std::lround(seconds / sandbox.world().settings.timestep);
  for (long i = 0; i < steps; ++i) {
    if (const auto blow_up = sandbox.step()) FAIL() << blow_up->message();
    if (after_step) after_step(sandbox.world());
  }
}

World world_after(Scene scene, double seconds,
                  const std::function<void(const World&)>& after_step) {
  Sandbox sandbox(std::move(scene), 0);
  run_for(sandbox, seconds, after_step);
  return sandbox.world();
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

TemporaryFolder::TemporaryFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "taut-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw SystemError("cannot make a temporary folder");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace taut::test
