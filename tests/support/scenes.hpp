#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/sandbox.hpp"
#include "scene/presets.hpp"

namespace taut::test {

inline const std::string weightless = R"("gravity": [0, 0, 0])";

inline constexpr double g = 9.81;

// A scene from the insides of its "objects" list and its "world" map, and any further members.
Scene scene_of(std::string_view objects, std::string_view world = "", std::string_view more = "");

// All but those that need a graphics card.
std::vector<Preset> processor_presets();

// Steps for a while, calling `after_step` after each step. A blow-up fails the test.
void run_for(Sandbox& sandbox, double seconds,
             const std::function<void(const World&)>& after_step = {});

// The world after running a scene for a while.
World world_after(Scene scene, double seconds,
                  const std::function<void(const World&)>& after_step = {});

// The message of the InputError that `action` throws; empty if it throws none.
std::string input_error_of(const std::function<void()>& action);

// A new, empty folder that is removed with all in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace taut::test
