#include "physics/math/elementary.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace taut::test {
namespace {

TEST(ElementaryFunctions, AgreeWithTheSystemsToRounding) {
  for (double x = -12; x < 12; x += 0.0137) {
    EXPECT_NEAR(portable::sin(x), std::sin(x), 3e-15);
    EXPECT_NEAR(portable::cos(x), std::cos(x), 3e-15);
    EXPECT_NEAR(portable::atan2(std::sin(x), 2 * std::cos(x)),
                std::atan2(std::sin(x), 2 * std::cos(x)), 1e-15);
    const double power = std::exp(40 * x);
    EXPECT_NEAR(portable::exp(40 * x) / power, 1, 5e-16);
    EXPECT_NEAR(portable::log(power), 40 * x, 5e-16 * (1 + std::abs(40 * x)));
    EXPECT_NEAR(portable::cbrt(-power) / std::cbrt(-power), 1, 1e-15);
  }
}

TEST(ElementaryFunctions, AreExactWhereAnAnswerIs) {
  EXPECT_EQ(portable::cos_turns(0.25), 0);
  EXPECT_EQ(portable::sin_turns(-1.25), -1);
  EXPECT_EQ(portable::exp(0), 1);
  EXPECT_EQ(portable::exp(-1e9), 0);
  EXPECT_EQ(portable::log(1), 0);
  EXPECT_EQ(portable::atan2(0, 0), 0);
  EXPECT_EQ(portable::atan2(0, -1), std::numbers::pi);
  EXPECT_EQ(portable::euler_rotation(Vec3(0)), Quat(1, 0, 0, 0));
  EXPECT_NEAR(dot(portable::euler_rotation({10, 20, 30}), Quat(radians(Vec3(10, 20, 30)))), 1,
              1e-15);
}

}  // namespace
}  // namespace taut::test
