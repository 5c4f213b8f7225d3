#include "app/model/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/app_state.hpp"
#include "scene/presets.hpp"

namespace taut::app {
namespace {

std::optional<std::size_t> preset_index(const AppState& app) {
  const auto found =
      std::ranges::find(presets(), app.session.comparison.scene().source, &Preset::name);
  if (found == presets().end()) return std::nullopt;
  return found - presets().begin();
}

void open_page(AppState& app, std::ptrdiff_t page) {
  if (!app.presentation) return;
  auto& user_scene = app.presentation->user_scene;
  if (!preset_index(app)) {
    app.session.store_camera();
    user_scene = has_unsaved_changes(app) ? app.document.saved() : app.session.without_shots();
    app.presentation->user_document = app.document;
  }
  if (user_scene && page == 0) {
    app.open(*user_scene);
    app.document = app.presentation->user_document.value_or(app.document);
  } else {
    app.open(read_preset(presets()[page - (user_scene ? 1 : 0)]));
  }
}

}  // namespace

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

Layout compute_layout(double width, double height, double scale, const PanelState& panel_state) {
  const double min_viewport = 140 * scale;
  const auto size_if_fits = [&](bool wanted, double size, double available, double reserved) {
    const double scaled = std::round(size * scale);
    return wanted && available - scaled >= reserved ? scaled : 0;
  };
  Rect rest{0, 0, width, height};
  Layout layout;
  layout.toolbar = cut_top(rest, size_if_fits(true, 40, rest.height, 0));
  // The status bar gives way to the drawer.
  constexpr double min_drawer = 120;
  const double below_status = min_viewport + (panel_state.drawer ? (40 + min_drawer) * scale : 0);
  layout.status = cut_bottom(rest, size_if_fits(true, 24, rest.height, below_status));
  layout.transport = cut_bottom(rest, size_if_fits(true, 40, rest.height, min_viewport / 2));
  layout.controls =
      cut_right(rest, size_if_fits(panel_state.controls, 272, rest.width, 2 * min_viewport));
  const double library = size_if_fits(panel_state.library, 256, rest.width, 2 * min_viewport);
  // A drawer that would be too narrow for its tabs and buttons runs on under the library.
  const bool drawer_is_wide = rest.width - library < 560 * scale;
  if (!drawer_is_wide) layout.library = cut_left(rest, library);
  constexpr double bars = 60;  // for the message bar and the cards
  const double max_height = std::floor((rest.height - min_viewport) / scale) - bars;
  const double drawer = std::max(min_drawer, std::min(panel_state.drawer_height, max_height));
  layout.drawer =
      cut_bottom(rest, size_if_fits(panel_state.drawer, drawer, rest.height, min_viewport));
  if (drawer_is_wide) layout.library = cut_left(rest, library);
  layout.viewport = rest;
  return layout;
}

Layout compute_presentation_layout(double width, double height, double scale, double heading_height,
                                   const PanelState& panel_state) {
  Rect rest{0, 0, width, height};
  Layout layout;
  layout.toolbar = cut_top(rest, std::round(std::min(heading_height, height / 4)));
  layout.transport = cut_bottom(rest, std::round(std::min(40 * scale, height / 4)));
  const double column = std::round(250 * scale);
  layout.controls = cut_right(rest, panel_state.controls && width >= 2 * column ? column : 0);
  const double drawer = std::round(rest.height * 0.34);
  layout.drawer = cut_bottom(rest, panel_state.drawer && drawer >= 90 * scale ? drawer : 0);
  layout.viewport = rest;
  return layout;
}

void start_presenting(AppState& app) {
  if (app.presentation) return;
  app.presentation = Presentation{.panel_state = std::exchange(app.panel_state, {}),
                                  .drawer_tab = app.drawer_tab,
                                  .zoom = std::exchange(app.zoom, 1),
                                  .scene_generation = app.session.scene_generation()};
  app.reset_drawer();
}

void stop_presenting(AppState& app) {
  if (!app.presentation) return;
  const Presentation ended = *std::exchange(app.presentation, std::nullopt);
  app.panel_state = ended.panel_state;
  app.drawer_tab = ended.drawer_tab;
  app.zoom = ended.zoom;
  if (app.session.scene_generation() != ended.scene_generation ||
      feature_panel(app.session) != nullptr)
    app.reset_drawer();
}

Page current_page(const AppState& app) {
  const std::optional<std::size_t> preset = preset_index(app);
  const std::size_t offset = !preset || (app.presentation && app.presentation->user_scene) ? 1 : 0;
  return {.index = preset ? offset + *preset : 0, .count = offset + presets().size()};
}

void change_page(AppState& app, int delta) {
  if (!app.presentation) return;
  const Page page = current_page(app);
  const std::ptrdiff_t target = static_cast<std::ptrdiff_t>(page.index) + delta;
  if (target < 0 || std::cmp_greater_equal(target, page.count)) return;
  confirm_unsaved_then(app, [target](AppState& state) { open_page(state, target); });
}

float presentation_scale(int width, int height, float zoom) {
  // What the layout needs at 100%: 1024 × 768 gets 20-pixel text, and 1920 × 1080 gets 28.
  const float fitting = std::min(static_cast<float>(width) / 800, static_cast<float>(height) / 600);
  // Quantised, since each new size rebuilds the font atlas; and limited to what the atlas can hold.
  return std::clamp(std::floor(fitting * zoom * 8) / 8, 0.75F, 5.0F);
}

}  // namespace taut::app
