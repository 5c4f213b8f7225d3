#include "app/model/layout.hpp"

#include <algorithm>
#include <cmath>

namespace taut::app {
namespace {

Rect cut_top(Rect& rest, double height) {
  const Rect part{rest.x, rest.y, rest.width, height};
  rest.y += height;
  rest.height -= height;
  return part;
}

Rect cut_bottom(Rect& rest, double height) {
  rest.height -= height;
  return {rest.x, rest.bottom(), rest.width, height};
}

Rect cut_left(Rect& rest, double width) {
  const Rect part{rest.x, rest.y, width, rest.height};
  rest.x += width;
  rest.width -= width;
  return part;
}

Rect cut_right(Rect& rest, double width) {
  rest.width -= width;
  return {rest.right(), rest.y, width, rest.height};
}

}  // namespace

Layout lay_out(double width, double height, double scale, const Folds& folds) {
  const double least_stage = 140 * scale;
  const auto if_room = [&](bool wanted, double size, double room, double spare) {
    const double scaled = std::round(size * scale);
    return wanted && room - scaled >= spare ? scaled : 0;
  };
  Rect rest{0, 0, width, height};
  Layout layout;
  layout.toolbar = cut_top(rest, if_room(true, 40, rest.height, 0));
  layout.status = cut_bottom(rest, if_room(true, 24, rest.height, least_stage));
  layout.transport = cut_bottom(rest, if_room(true, 40, rest.height, least_stage / 2));
  layout.controls = cut_right(rest, if_room(folds.controls, 272, rest.width, 2 * least_stage));
  layout.library = cut_left(rest, if_room(folds.library, 256, rest.width, 2 * least_stage));
  const double tallest = std::floor((rest.height - least_stage) / scale) - 1;
  const double drawer = std::max(120.0, std::min(folds.drawer_height, tallest));
  layout.drawer = cut_bottom(rest, if_room(folds.drawer, drawer, rest.height, least_stage));
  layout.stage = rest;
  return layout;
}

Layout lay_out_presentation(double width, double height, double scale, double heading_height,
                            const Folds& folds) {
  Rect rest{0, 0, width, height};
  Layout layout;
  layout.toolbar = cut_top(rest, std::round(std::min(heading_height, height / 4)));
  layout.transport = cut_bottom(rest, std::round(std::min(40 * scale, height / 4)));
  const double column = std::round(250 * scale);
  layout.controls = cut_right(rest, folds.controls && width >= 2 * column ? column : 0);
  const double drawer = std::round(rest.height * 0.34);
  layout.drawer = cut_bottom(rest, folds.drawer && drawer >= 90 * scale ? drawer : 0);
  layout.stage = rest;
  return layout;
}

}  // namespace taut::app
