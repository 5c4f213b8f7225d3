#pragma once

#include "app/model/desk.hpp"
#include "app/model/instruments.hpp"

namespace taut::app {

// Names on the left, numbers on the right.
void draw_readout_rows(const Readout& readout, float width);

// The live numbers in the inspector.
class SelectionReadings {
 public:
  // Of the selected particle or link, if there is one.
  static void draw_part(Desk& desk);

  // Of an object or the world. A click on one plots it.
  void draw_measures(Desk& desk, Index object);

 private:
  std::optional<Period> period_;
  double period_due_ = 0;  // when to estimate it again
  Index period_object_ = no_index;
};

}  // namespace taut::app
