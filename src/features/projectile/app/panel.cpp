#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <memory>

#include "app/hooks.hpp"
#include "app/model/app_state.hpp"
#include "app/model/preferences.hpp"
#include "app/panels/plot_widgets.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "features/projectile/app/launcher_actions.hpp"
#include "features/projectile/app/tables.hpp"
#include "features/projectile/scene/launcher.hpp"
#include "scene/setting_paths.hpp"

namespace taut::app {
namespace {

void draw_setting(Session& session, const std::string& path, std::string label, Note note = {},
                  const Value& if_unset = {}) {
  ControlState state = SettingsEditor(session).read(path);
  if (state.value.is_null()) state.value = if_unset;
  edit_setting(session, {&setting_at(session.comparison.scene(), path), path, std::move(label),
                         state, std::move(note)});
}

void draw_fire(AppState& app) {
  action_button(app, ActionId::fire,
                {.emphasis = Emphasis::primary,
                 .help = "Throw the launcher's ball.",
                 .width = ImGui::GetContentRegionAvail().x - px(74)});
  ImGui::SameLine(0, px(4));
  action_button(
      app, ActionId::clear_shots,
      {.label = "Clear", .help = "Remove the trails, and put the ball back.", .width = px(70)});
}

void draw_planets(Session& session, const Forecast& forecast) {
  const float width = equal_width(named_planets().size(), px(2));
  for (const NamedPlanet& planet : named_planets()) {
    if (&planet != named_planets().data()) ImGui::SameLine(0, px(2));
    const bool current = forecast.launch.gravity == planet.gravity;
    if (button({.label = planet.title,
                .emphasis = current ? Emphasis::selected : Emphasis::plain,
                .help = "Its gravity, and its air.",
                .width = width})) {
      session.notices.attempt([&] { choose_planet(session, planet); });
    }
  }
}

void draw_gravity_and_wind(Session& session, const Forecast& forecast) {
  static const Setting tailwind{.key = "tailwind",
                                .unit = "m/s",
                                .slider = {-20, 20},
                                .live = true,
                                .help =
                                    "The wind along the throw: a headwind is negative. It "
                                    "pushes only a ball that has drag, where there is air."};
  const SettingsEditor editor(session);
  edit_magnitude(session, "world.gravity", {});
  ControlState wind = editor.read("world.wind");
  wind.value = dot(to_vector(wind.value), forecast.firing.forward());
  Note note;
  if (forecast.launch.wind != 0 && !forecast.launch.has_drag())
    note = no_effect(forecast.firing.drag == 0 ? "the ball has no drag" : "there is no air");
  setting_control(session, {&tailwind, "tailwind", "Wind", wind, note}, [&](const auto& speed) {
    speed ? set_tailwind(session, *speed) : editor.reset("world.wind");
  });
}

void draw_projectiles(Session& session, const Forecast& forecast) {
  const Projectile& ball = forecast.launch.projectile;
  const std::span<const NamedProjectile> all = named_projectiles();
  const auto known = std::ranges::find(all, ball, &NamedProjectile::projectile);
  constexpr std::string_view ideal = "Ball with no drag";
  std::string_view current = ball.drag == 0 ? ideal : "Your own ball";
  if (known != all.end()) current = known->title;
  const float width = ImGui::GetContentRegionAvail().x;
  const Scope popup = begin_dropdown("projectile", current, width);
  if (!popup) return;
  if (menu_row({ideal, ball.drag == 0, "", icons::none, width - px(16)}))
    session.notices.attempt([&] { choose_projectile(session, std::nullopt); });
  for (const NamedProjectile& named : all) {
    if (menu_row({named.title, named.projectile == ball, "", icons::none, width - px(16)}))
      session.notices.attempt([&] { choose_projectile(session, named.projectile); });
  }
}

void draw_targets(Session& session, const Forecast& forecast) {
  const std::string kind =
      session.active_pane().scene().objects[forecast.target_object].settings.text("kind");
  const std::span<const NamedTarget> all = named_targets();
  const auto known = std::ranges::find(all, kind, &NamedTarget::name);
  const float width = ImGui::GetContentRegionAvail().x;
  const Scope popup =
      begin_dropdown("target choice", known != all.end() ? known->title : kind, width);
  if (!popup) return;
  for (const NamedTarget& named : all) {
    if (menu_row({named.title, named.name == kind, "", icons::none, width - px(16)}))
      session.notices.attempt([&] { choose_target(session, named); });
  }
}

void draw_hide_predictions(Session& session) {
  draw_setting(session, "view.hide_predictions", "Hide predictions until Fire");
}

// A button for each experiment, in lines of `per_line`; 0 continues the present line.
void draw_experiment_buttons(AppState& app, std::size_t per_line) {
  static constexpr auto experiments = std::to_array<std::pair<const char*, const char*>>({
      {"Flight", "The throw as it is set, at steps of time."},
      {"Speeds", "From 5 to 20 m/s, at the launcher's angle."},
      {"Angles", "From 5° to 85°, at the launcher's speed."},
      {"Misses", "An example of each of the four ways to miss."},
      {"Aim", "The flat and the lobbed hit at this speed, or else the speed that would reach."},
      {"Best angle", "The angle that throws the farthest."},
  });
  Session& session = app.session;
  const std::size_t current = session.comparison.scene().view.choice("experiment");
  const bool shown = app.shows(DrawerTab::experiments);
  // On one line, they squeeze together to leave room for the button that collapses the drawer.
  float spare = ImGui::GetContentRegionAvail().x - px(46);
  for (const auto& [label, help] : experiments) spare -= text_width(label);
  const float padding = std::clamp(spare / experiments.size(), px(4), px(16));
  const float column_width = per_line > 0 ? equal_width(per_line, px(2)) : 0;
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    if (per_line == 0 ? i > 0 : i % per_line != 0) ImGui::SameLine(0, px(2));
    const auto [label, help] = experiments.at(i);
    const bool chosen = i == current && (shown || i > 0);
    if (!button({.label = label,
                 .emphasis = chosen ? Emphasis::selected : Emphasis::plain,
                 .help = help,
                 .width = per_line > 0 ? column_width : std::floor(text_width(label) + padding)})) {
      continue;
    }
    // On a projector the scene needs the room, so a second click puts the table away.
    const bool collapses = app.presentation && i == current && shown;
    session.notices.attempt([&] {
      if (!collapses) choose_experiment(session, static_cast<Experiment>(i));
      app.show(DrawerTab::experiments);
      app.panel_state.drawer = !collapses;
    });
  }
}

// Continues the line with the buttons that save the report and the table.
void draw_report_buttons(Session& session) {
  if (button({.label = "Report",
              .help = "Save the five experiments, with these settings, as a web page to print."})) {
    session.notices.attempt([&] { save_projectile_report(session, documents_folder()); });
  }
  ImGui::SameLine(0, px(2));
  const auto style = csv_menu({.label = "CSV", .help = "Save the table for a spreadsheet."});
  if (style)
    session.notices.attempt([&] { save_projectile_csv(session, *style, documents_folder()); });
}

// Fire, the sliders and the ready-made choices: all that decides a throw.
void draw_projectile_controls(AppState& app) {
  Session& session = app.session;
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  const auto path = [&](Index object, const char* key) {
    return session.active_pane().scene().objects[object].name + "." + key;
  };
  draw_fire(app);
  draw_hide_predictions(session);
  draw_setting(session, path(forecast->launcher, "speed"), "Speed");
  draw_setting(session, path(forecast->launcher, "angle"), "Angle");
  draw_setting(session, path(forecast->launcher, "height"), "Launch height");
  draw_planets(session, *forecast);
  draw_gravity_and_wind(session, *forecast);
  draw_projectiles(session, *forecast);
  draw_setting(session, path(forecast->launcher, "mass"), "Mass");
  draw_setting(session, path(forecast->launcher, "diameter"), "Diameter");
  const bool airless = forecast->firing.drag > 0 && forecast->firing.air_density == 0;
  draw_setting(session, path(forecast->launcher, "drag"), "Drag",
               airless ? no_effect("there is no air") : Note{});
  if (!forecast->has_target()) return;
  draw_targets(session, *forecast);
  draw_setting(session, path(forecast->target_object, "tolerance"), "Tolerance", {},
               forecast->target.tolerance);
}

// For a presentation, which has the scene's key sliders: Fire, the experiments and the choices.
void draw_compact_projectile_controls(AppState& app) {
  Session& session = app.session;
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(8, 3));
  draw_fire(app);
  draw_experiment_buttons(app, 3);
  draw_hide_predictions(session);
  draw_planets(session, *forecast);
  draw_projectiles(session, *forecast);
  if (forecast->has_target()) draw_targets(session, *forecast);
}

// The right edge of each column. Cells are right-aligned.
std::vector<float> column_ends(const ResultTable& table, float start, float gap) {
  std::vector<float> ends;
  for (std::size_t i = 0; i < table.headers.size(); ++i) {
    float width = text_width(table.headers[i]);
    for (const ResultTable::Row& row : table.rows)
      width = std::max(width, text_width(row.cells[i]));
    start += width + (i > 0 ? gap : 0);
    ends.push_back(start);
  }
  return ends;
}

void paint_cells(ImVec2 at, std::span<const std::string> cells, std::span<const float> ends,
                 ImU32 color) {
  for (std::size_t i = 0; i < cells.size(); ++i)
    paint_text(at + ImVec2(ends[i] - text_width(cells[i]), 0), color, cells[i]);
}

void draw_row(Session& session, const ResultTable::Row& row, std::size_t index,
              std::span<const float> ends, const Launch& loaded) {
  const IdScope id(index);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size(ends.back() + px(4), ImGui::GetFontSize() + px(3));
  const bool clicked = ImGui::InvisibleButton("row", size);
  probe_item(fmt::format("throw row {}", index + 1));
  ImDrawList* list = ImGui::GetWindowDrawList();
  if (row.launch == loaded || (row.launch && ImGui::IsItemHovered())) {
    list->AddRectFilled(
        at, at + size, row.launch == loaded ? colors().accent_soft : colors().field_hovered, px(3));
  }
  if (row.color)
    list->AddCircleFilled(at + ImVec2(px(7), size.y / 2), px(3.5F), packed(*row.color));
  paint_cells(at + px(0, 1), row.cells, ends, row.highlighted ? colors().changed : colors().text);
  if (!row.launch) return;
  tooltip("Click to load this throw into the launcher.", "Double-click to fire it.");
  const bool double_clicked =
      ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  session.notices.attempt([&] {
    if (clicked || double_clicked) load_launch(session, *row.launch);
    if (double_clicked) fire_launcher(session);
  });
}

void draw_table(Session& session, const ResultTable& table, const Forecast& forecast,
                float max_width) {
  const FontScope small(ui().small);
  const bool dotted = table.rows.front().color.has_value();
  const std::vector<float> ends = column_ends(table, px(dotted ? 8 : 2), px(dotted ? 8 : 12));
  const float width = std::min(ends.back() + px(4) + ImGui::GetStyle().ScrollbarSize, max_width);
  ImGui::BeginGroup();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 0));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushClipRect(corner, corner + ImVec2(width, px(30)), true);
  paint_cells(corner, table.headers, ends, colors().muted);
  ImGui::PopClipRect();
  ImGui::Dummy({width, ImGui::GetFontSize() + px(3)});
  // Each experiment scrolls on its own.
  ImGui::BeginChild(fmt::format("rows {}", static_cast<int>(forecast.experiment)).c_str(),
                    {width, 0});
  for (std::size_t i = 0; i < table.rows.size(); ++i)
    draw_row(session, table.rows[i], i, ends, forecast.launch);
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::EndGroup();
}

// The table and the plot of the projectile lab's experiment, side by side, in the rest of a panel.
void draw_results(AppState& app, Renderer& renderer, FeatureValues& kept) {
  Session& session = app.session;
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string caption = experiment_caption(session.active_pane(), *forecast);
  aligned_text(ellipsized(caption, width - px(116)));
  probe_item("finding");
  tooltip(caption);
  align_right(button_width({.label = "Report"}) + px(2) + button_width({.label = "CSV"}));
  draw_report_buttons(session);

  ResultTable table;
  session.notices.attempt([&] { table = experiment_table(session.active_pane(), *forecast); });
  const float height = std::max(ImGui::GetContentRegionAvail().y, px(20));
  if (!table.rows.empty()) {
    draw_table(session, table, *forecast, width);
    ImGui::SameLine(0, px(6));
  }
  const float rest = ImGui::GetContentRegionAvail().x;
  if (rest <= px(90)) return;
  auto& chart = kept.edit<std::shared_ptr<Chart>>();  // a texture cannot be copied
  if (!chart) chart = std::make_shared<Chart>();
  chart->draw(session, renderer, "throw plot", {rest, height}, [&](std::optional<Vec2> /*cursor*/) {
    return experiment_plot(session.active_pane(), *current_forecast(session));
  });
}

// The throw's figures, in a column each for as many as fit, and the verdict.
void draw_projectile_summary(const Session& session, Rect& viewport) {
  if (viewport.height < px(170)) return;
  const std::shared_ptr<const Forecast> forecast = current_forecast(session);
  const ResultTable table = summary_table(session.active_pane(), *forecast);
  const Verdict verdict = verdict_of(session.active_pane(), *forecast);
  const FontScope small(ui().small);
  const float line = ImGui::GetFontSize() + px(2);
  const Rect band = cut_top(viewport, 3 * line + px(7));
  const Scope panel = begin_panel("summary", band, 0, {0, 0}, no_scrolling);
  ui().probe_rects.push_back({"summary", band});

  ImVec2 at = to_imgui({band.x, band.y}) + px(12, 4);
  const auto in_line = [&](std::size_t i) { return at + ImVec2(0, line * static_cast<float>(i)); };
  paint_text(at, verdict.hit ? colors().changed : colors().text, verdict.text);
  ui().probe_rects.push_back({verdict.text, {at.x, at.y, text_width(verdict.text), line}});
  const std::string pane =
      session.comparison.size() > 1 ? fmt::format(", pane {}", session.active_index() + 1) : "";
  for (std::size_t i = 1; i < table.headers.size(); ++i)
    paint_text(in_line(i), colors().muted, table.headers[i] + pane);
  at.x += px(forecast->has_target() ? 200 : 100);
  for (const ResultTable::Row& row : table.rows) {
    at.x += text_width(row.cells.front());
    if (at.x > band.right()) break;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      paint_text(in_line(i) - ImVec2(text_width(row.cells[i]), 0),
                 i == 0 ? colors().muted : colors().text, row.cells[i]);
    }
    at.x += px(16);
  }
}

// A ball alone would fill the view.
bool frame_throw(Session& session, Index selection) {
  if (selection != no_index && selection != current_launcher(session)) return false;
  frame_launch(session, selection == no_index);
  return true;
}

std::string_view launcher_inactive_reason(const Session& session, std::string_view key) {
  const bool own = key == "axes" || key == "hide_predictions" || key == "experiment";
  return own && !current_launcher(session) ? "there is no launcher" : "";
}

}  // namespace

AppHooks projectile_app_hooks() {
  const FeaturePanel panel{
      .tab = "Throw",
      .cannot_pin = "A launcher's ball cannot be static. Clear puts it back.",
      .applies = [](const Session& session) { return current_launcher(session).has_value(); },
      .edits =
          [](const SceneObject& object) {
            return object.type == &launcher_type() || object.type == &target_type();
          },
      .draw_controls = draw_projectile_controls,
      .draw_compact_controls = draw_compact_projectile_controls,
      .draw_drawer_buttons = [](AppState& app) { draw_experiment_buttons(app, 0); },
      .draw_drawer = draw_results,
      .draw_above_viewport = draw_projectile_summary,
      .frame = frame_throw,
      .fire = fire_launcher,
      .reload = reload_launcher};
  return {
      .catalogue = {{"Launcher", "Ground and lab", "launcher", "launcher", R"({"speed": 6})", true},
                    {"Target", "Ground and lab", "target", "target", R"({"position": [0, 0, 0]})"}},
      .panel = panel,
      .handles = launcher_handles,
      .inactive_reason = launcher_inactive_reason};
}

}  // namespace taut::app
