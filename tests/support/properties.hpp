#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

namespace taut::test {

// For use inside a property.
inline double random_between(double low, double high) {
  return low + (high - low) * *rc::gen::resize(100, rc::gen::inRange(0, 1001)) / 1000;
}

// Tries a property on the same random cases in every run.
template <typename Property>
void check_property(int cases, const Property& property) {
  rc::detail::TestParams seeded;
  seeded.seed = 7;
  seeded.maxSuccess = cases;
  seeded.disableShrinking = true;
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty(property), {}, seeded, silent);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace taut::test
