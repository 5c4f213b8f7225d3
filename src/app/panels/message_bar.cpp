// The bar under the scene, for all that would otherwise lie over it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/hooks.hpp"
#include "app/model/editing.hpp"
#include "app/model/readouts.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "scene/checks.hpp"

namespace taut::app {
namespace {

constexpr float bar_height = 36;
constexpr float bar_margin = 10;

std::string notice_text(const Notice& notice) {
  constexpr std::size_t max_chars = 600;  // an error may quote a great deal
  return notice.text.size() > max_chars ? notice.text.substr(0, max_chars) + "…" : notice.text;
}

float tool_options_width(const AppState& app) {
  if (app.tool_kind == ToolKind::join) return px(156);
  return app.tool_kind == ToolKind::shoot ? px(220) : 0;
}

float message_width(const AppState& app, const Rect& area) {
  return std::max(static_cast<float>(area.width) - 2 * px(bar_margin) - tool_options_width(app),
                  px(60));
}

float small_text_height(const std::string& message, float width) {
  const FontScope small(ui().small);
  return ImGui::CalcTextSize(message.c_str(), nullptr, false, width).y;
}

// On one line if it fits; otherwise smaller, and wrapped.
void draw_message(const std::string& message, float width, ImU32 color) {
  const bool fits = text_width(message) <= width && message.find('\n') == std::string::npos;
  const float height = fits ? ImGui::GetFontSize() : small_text_height(message, width);
  const FontScope font(fits ? ImGui::GetFont() : ui().small);
  const ImVec2 at(ImGui::GetCursorScreenPos().x,
                  ImGui::GetWindowPos().y +
                      std::max(std::floor((ImGui::GetWindowHeight() - height) / 2), px(3)));
  ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), at, color,
                                      message.c_str(), nullptr, width);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
}

void draw_notice(Session& session, float width) {
  const Notice& notice = *session.notices.current();
  draw_message(notice_text(notice), width - px(30), notice.error ? colors().error : colors().text);
  ImGui::SameLine(0, 0);
  if (icon_button(icons::close, "Dismiss", "Esc")) session.notices.dismiss();
}

// The advice is in the cards above the scene.
void draw_blow_up(AppState& app, float width) {
  if (width > px(560)) {
    aligned_text("Paused at the last good moment", colors().error);
    ImGui::SameLine();
  }
  if (button({.label = "Restart and play", .emphasis = Emphasis::primary}))
    perform(app, ActionId::restart);
  ImGui::SameLine();
  action_button(app, ActionId::reset, {});
  ImGui::SameLine();
  if (button({.label = "Dismiss"})) app.session.playback.dismiss_blow_up();
}

void draw_balancing(Session& session) {
  aligned_text("Trying substeps…");
  ImGui::SameLine();
  progress_bar(session.balancer->progress());
  ImGui::SameLine();
  if (button({.label = "Cancel", .shortcut = "Esc"})) session.balancer.reset();
}

// As many of its numbers as fit on two lines.
void draw_hovered(const Readout& readout, float width) {
  const FontScope small(ui().small);
  const ImVec2 corner = ImGui::GetWindowPos() + px(bar_margin, 3);
  const std::string title = ellipsized(readout.title, width);
  paint_text(corner, colors().accent, title);
  ImVec2 at(text_width(title) + px(14), 0);
  for (const auto& [name, number] : readout.rows) {
    const float name_width = text_width(name) + px(4);
    if (at.x + name_width + text_width(number) > width) {
      if (at.y > 0) continue;
      at = {0, px(15)};
    }
    paint_text(corner + at, colors().muted, name);
    paint_text(corner + at + ImVec2(name_width, 0), colors().text, number);
    at.x += name_width + text_width(number) + px(14);
  }
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  probe_item("hovered");
}

void draw_hint(AppState& app, float width) {
  const Session& session = app.session;
  const bool grabs = app.tool_kind == ToolKind::grab;
  if (grabs && session.comparison.scene().objects.empty()) {
    draw_message("Right-click to add an object, or draw a rope with the buttons on the left", width,
                 colors().accent);
  } else if (grabs && !session.has_ever_grabbed() && feature_panel(session) == nullptr) {
    draw_message("Drag anything to pull it. Let go to throw", width, colors().accent);
  } else {
    draw_message(std::string(app.tool(app.tool_kind).hint()), width, colors().muted);
    return;
  }
  probe_item("hint");
}

void draw_shot_option(Session& session, const Setting& setting, std::optional<double>& option) {
  if (const auto entered =
          number_field(setting.key, setting, option ? Value(*option) : Value("auto"), px(56))) {
    const bool automatic = entered->is_null() || *entered == Value("auto");
    session.notices.attempt([&] {
      option = automatic ? std::nullopt
                         : std::optional(checked_number(*entered, setting.valid, setting.unit));
    });
  }
  tooltip(setting.help);
  ImGui::SameLine(0, px(4));
  aligned_text(setting.unit, colors().muted);
  ImGui::SameLine();
}

void draw_tool_options(AppState& app) {
  ToolOptions& options = app.session.tool_options;
  if (tool_options_width(app) == 0) return;
  ImGui::SetCursorPos(
      {ImGui::GetWindowWidth() - px(bar_margin - 8) - tool_options_width(app), px(6)});
  if (app.tool_kind == ToolKind::join) {
    aligned_text("Joint", colors().muted);
    ImGui::SameLine();
    const Setting& kind = joint_kind_setting();
    const Value& current = options.joint_kind.is_null() ? kind.default_value : options.joint_kind;
    if (const auto chosen = choice_field("joint kind", kind, current, px(104)))
      options.joint_kind = *chosen;
    return;
  }
  static const Setting mass =
      numeric_setting("shot mass", Unset{}, number_in(1e-6, 1e6, "kg"), log_slider(0.01, 1000),
                      "The ball's mass. Auto is about that of its target.");
  static const Setting speed =
      numeric_setting("shot speed", Unset{}, number_in(0.01, 1e4, "m/s"), log_slider(1, 200),
                      "The ball's speed toward its target. Auto suits the view.");
  aligned_text("Ball", colors().muted);
  ImGui::SameLine();
  draw_shot_option(app.session, mass, options.shot_mass);
  draw_shot_option(app.session, speed, options.shot_speed);
}

}  // namespace

Rect cut_message_bar(const AppState& app, Rect& viewport) {
  const Session& session = app.session;
  const std::optional<Notice>& notice = session.notices.current();
  const bool needed = notice || app.exporter.recording() || session.balancer ||
                      session.playback.blow_up() || find_driven(session) ||
                      tool_options_width(app) > 0;
  if (!needed && (app.presentation || viewport.height < px(4 * bar_height))) return {};
  // Only an error makes it taller, since the scene should not move under a gesture.
  const float text_height =
      notice && notice->error
          ? small_text_height(notice_text(*notice), message_width(app, viewport) - px(30))
          : 0;
  const double height = std::max(px(bar_height), text_height + px(8));
  return cut_bottom(viewport, std::min(height, std::floor(viewport.height / 2)));
}

void draw_message_bar(AppState& app, const Rect& area, const std::optional<Readout>& hovered) {
  Session& session = app.session;
  const ImU32 background = session.notices.current() ? colors().popup : colors().panel;
  const Scope panel = begin_panel("messages", area, background, px(bar_margin, 6), no_scrolling);
  ui().probe_rects.push_back({"messages", area});
  const float width = message_width(app, area);
  const std::optional<Driven> driven = find_driven(session);
  if (app.exporter.recording()) {
    draw_export_progress(app);
  } else if (session.balancer) {
    draw_balancing(session);
  } else if (session.notices.current()) {
    draw_notice(session, width);
  } else if (session.playback.blow_up()) {
    draw_blow_up(app, width);
  } else if (hovered && !session.arrow_keys().any()) {
    draw_hovered(*hovered, width);
  } else if (driven && app.tool_kind < ToolKind::arrange) {
    driven->driver->draw_dashboard(app, driven->object, {area.x, area.y, width, area.height});
  } else {
    draw_hint(app, width);
  }
  draw_tool_options(app);
}

}  // namespace taut::app
