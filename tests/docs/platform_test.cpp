// Checks that a port to another system has only src/platform/ to rewrite.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "pages.hpp"

namespace taut::test {
namespace {

// Besides POSIX's own, this bans C's ".h" headers, through which POSIX adds its functions.
bool is_system_header(std::string_view header) {
  constexpr std::array libraries{"fast_float/", "GLFW/", "fmt/",       "gif_lib.h",  "glad/",
                                 "hwy/",        "imgui", "md4c.h",     "muParser.h", "pybind11/",
                                 "spng.h",      "stb_",  "tiny_gltf.h"};
  const auto is_in = [&](std::string_view library) { return header.starts_with(library); };
  return header == "csignal" || (header.ends_with(".h") && std::ranges::none_of(libraries, is_in));
}

TEST(Platform, NoOtherFolderIncludesASystemHeader) {
  int found_in_platform = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    const std::string file = entry.path().lexically_relative(source_path("src")).generic_string();
    if (entry.is_directory() || !file.ends_with("pp")) continue;
    for (const std::string& header : all_between(text_of("src/" + file), "#include <", ">")) {
      if (!is_system_header(header)) continue;
      if (file.starts_with("platform/")) {
        ++found_in_platform;
      } else {
        ADD_FAILURE() << file << " includes <" << header
                      << ">. Move the call to platform/, or list a portable library in this test.";
      }
    }
  }
  EXPECT_GT(found_in_platform, 0);
}

// Their last bits differ between systems. physics/math/elementary.hpp has portable ones.
TEST(Platform, NothingThatBuildsOrStepsAWorldCallsTheSystemsElementaryFunctions) {
  for (const char* folder :
       {"src/physics", "src/scene", "src/sandbox", "src/features/projectile/scene",
        "src/features/ragdoll/scene", "src/features/vehicle/scene"}) {
    const std::string text = all_text_in(folder);
    EXPECT_NE(text.find("#include"), std::string::npos);
    for (const char* call :
         {"std::sin(", "std::cos(", "std::tan(", "std::asin(", "std::acos(", "std::atan",
          "std::exp(", "std::log(", "std::pow(", "std::cbrt(", "std::hypot(", "angleAxis(",
          "Quat(radians(", "Quat(Vec3(", "rotation(radians("})
      EXPECT_EQ(text.find(call), std::string::npos) << folder << " calls " << call;
  }
}

}  // namespace
}  // namespace taut::test
