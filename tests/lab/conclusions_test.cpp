
#include <gtest/gtest.h>

#include "features/projectile/lab/experiments.hpp"

namespace taut {
namespace {

// All of a lesson's conclusions.
std::string conclusions(const Launch& launch, const ThrowTarget& target = {}) {
  const Lesson lesson = run_lesson({launch, target});
  std::string text;
  for (const Sentences& sentences :
       {conclude_flight(lesson.flight, target), conclude_speeds(lesson.by_speed),
        conclude_angles(lesson.by_angle, lesson.farthest), conclude_misses(lesson.misses, target),
        conclude_aim(lesson.aimed, launch, target)}) {
    for (const std::string& sentence : sentences) text += sentence + '\n';
  }
  return text;
}

bool contains_text(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

TEST(Conclusions, TextbookRulesAreStatedOnlyWhereTheyHold) {
  const std::string vacuum = conclusions({});
  const std::string air = conclusions({.air_density = 1.204});
  const std::string raised = conclusions({.height = 2});
  for (const char* rule : {"just as long to fall", "proportional to the square", "of all is 45.00°",
                           "Two angles that add up to 90° give the same range"}) {
    EXPECT_TRUE(contains_text(vacuum, rule)) << rule;
    EXPECT_FALSE(contains_text(air, rule)) << rule;
    EXPECT_FALSE(contains_text(raised, rule)) << rule;
  }
  EXPECT_TRUE(contains_text(raised, "90° plus"));
  EXPECT_FALSE(contains_text(air, "90° plus"));
}

TEST(Conclusions, WindIsCreditedWithWhatItDoes) {
  EXPECT_TRUE(contains_text(conclusions({.air_density = 1.204, .wind = -5}), "shortens"));
  EXPECT_TRUE(contains_text(conclusions({.air_density = 1.204, .wind = 30}), "lengthens"));
  const Launch gale{.air_density = 1.204, .wind = -30, .projectile = {0.1, 0.4, 0.47}};
  EXPECT_TRUE(contains_text(conclusions(gale), "the range falls"));
}

TEST(Conclusions, TargetOutOfReachGetsTheSpeedThatWouldReach) {
  // √(9.81 × (5 + √125)) = 12.5988
  EXPECT_TRUE(
      contains_text(conclusions({.speed = 5}), "least speed that reaches it is 12.599 m/s"));
}

}  // namespace
}  // namespace taut
