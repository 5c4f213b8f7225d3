#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/model/readouts.hpp"
#include "app/model/scene_files.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "physics/gpu_solver.hpp"
#include "physics/queries.hpp"
#include "platform/host.hpp"

namespace taut::app {
namespace {

using Group = std::initializer_list<ActionId>;

void menu_item(AppState& app, ActionId id) {
  if (in_browser && id == ActionId::quit) return;
  const Action& item = action(id);
  const bool on = item.is_on != nullptr && item.is_on(app);
  if (menu_row({item.label, false, item.shortcut, on ? icons::check : icons::blank, px(270)}))
    perform(app, id);
}

// At the bottom of the File menu.
void draw_recent_files(AppState& app) {
  if (app.recent_files.empty()) return;
  separator();
  footnote("Recent");
  for (const std::filesystem::path& file : app.recent_files) {
    const IdScope scope(file.string());
    const std::string name = file.filename().string();
    const std::string folder = ellipsized(file.parent_path().filename().string(), px(70));
    const bool clicked =
        menu_row({.label = name, .detail = folder, .icon = icons::file, .width = px(270)});
    tooltip(file.string());
    if (clicked) app.session.notices.attempt([&] { open_file(app, file); });
  }
}

// While one menu is open, pointing at another opens that instead.
void menu(AppState& app, const char* title, bool browsing, std::initializer_list<Group> groups) {
  const bool is_open = ImGui::IsPopupOpen(title);
  const bool clicked = button({.label = title, .emphasis = selected_if(is_open)});
  const bool pointed_at =
      browsing && !is_open && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup);
  if (const Scope popup = begin_popup_below(title, clicked || pointed_at)) {
    for (const Group& group : groups) {
      if (&group != groups.begin()) separator();
      for (const ActionId id : group) menu_item(app, id);
    }
    if (std::string_view(title) == "File") draw_recent_files(app);
  }
  ImGui::SameLine();
}

void menus(AppState& app) {
  using enum ActionId;
  const bool browsing = std::ranges::any_of(std::array{"File", "Edit", "Scene", "View", "Help"},
                                            [](const char* id) { return ImGui::IsPopupOpen(id); });
  menu(app, "File", browsing,
       {{new_scene, open, gallery, save, save_as},
        {import_mesh},
        {photo, record, export_panel},
        {quit}});
  menu(app, "Edit", browsing,
       {{undo, redo},
        {select_all, copy, paste, duplicate, combine, delete_object},
        {add, arrange, rope_tool, spring_tool, join_tool, path_tool},
        {events, details}});
  menu(app, "Scene", browsing,
       {{play, step, step_back, slower, faster}, {restart, reset}, {compare, trail, deselect}});
  menu(app, "View", browsing,
       {{frame, follow, flat, forces},
        {library, controls, plots, profiler},
        {light, larger, smaller},
        {present}});
  menu(app, "Help", browsing, {{manual, help}});
}

void draw_undo_button(AppState& app, ActionId id, Icon icon,
                      const std::deque<UndoStack::Step>& steps) {
  const std::string help =
      steps.empty() ? "" : std::string(action(id).label) + ": " + steps.back().label;
  action_button(app, id,
                {.icon = icon,
                 .emphasis = Emphasis::flat,
                 .show_label = false,
                 .enabled = !steps.empty(),
                 .help = help});
}

constexpr double megabyte = 1 << 20;

void draw_speed(Playback& playback) {
  const auto name = [](double speed) { return number_text(speed) + "×"; };
  const Scope popup = begin_dropdown("speed", name(playback.speed), px(70));
  if (!popup) {
    tooltip("Slow motion, or fast. The steps stay the same, and so does the result.", "[ and ]");
    return;
  }
  for (const double speed : playback_speeds) {
    const std::string_view detail = speed == 1 ? "real time" : "";
    if (menu_row({name(speed), speed == playback.speed, detail, icons::none, px(120)}))
      playback.speed = speed;
  }
}

void draw_memory(Session& session, float width) {
  static const Setting budget{.key = "memory",
                              .kind = Kind::integer,
                              .unit = "MB",
                              .valid = {0, 65536},
                              .slider = {1, 4096},
                              .logarithmic = true,
                              .live = true,
                              .help = "What the timeline may use. The oldest moments go first."};
  Comparison& comparison = session.comparison;
  const double used = static_cast<double>(comparison.timeline_bytes()) / megabyte;
  const double allowed = static_cast<double>(comparison.memory().timeline_bytes) / megabyte;
  const std::string summary =
      fmt::format("The timeline reaches back {:.1f} s, in {:.1f} of its {:.0f} MB.",
                  comparison.latest().time() - comparison.earliest().time(), used, allowed);
  const IdScope id("memory");
  const bool clicked = ImGui::InvisibleButton("memory", {width, ImGui::GetFrameHeight()});
  probe_item("memory");
  {
    const FontScope small(ui().small);
    paint_text(ImGui::GetItemRectMin() + px(6, 7),
               ImGui::IsItemHovered() ? colors().text : colors().muted,
               fmt::format("{:.0f} / {:.0f} MB", std::ceil(used), allowed));
  }
  tooltip(summary, "Click to change how much it may use.");
  if (const Scope popup = begin_popup_below("budget", clicked)) {
    ImGui::Dummy(px(240, 0));
    const ControlState state{.value = allowed,
                             .changed = allowed * megabyte != default_timeline_bytes};
    setting_control(session, {&budget, "budget", "Timeline memory", state, {summary}},
                    [&](const auto& value) { session.set_timeline_megabytes(value); });
  }
}

// Each field has a minimum width, so that changing digits do not shift the rest.
void status_field(std::string_view str, float min_width, ImU32 color = colors().muted) {
  const float start = ImGui::GetCursorPosX();
  text(str, color);
  ImGui::SameLine(start + std::max(px(min_width), text_width(str) + px(16)));
}

std::string count_text(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", number_text(static_cast<double>(count)), count == 1 ? one : many);
}

void draw_counts(const World& world) {
  const std::size_t particles = world.topology->particles.size();
  const std::vector<Body>& bodies = world.topology->bodies;
  if (particles > 0 || bodies.empty())
    status_field(count_text(particles, "particle", "particles"), 0);
  if (bodies.empty()) return;
  std::size_t asleep = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (world.state.bodies[i].asleep && !bodies[i].is_static) ++asleep;
  }
  status_field(count_text(bodies.size(), "body", "bodies"), 0);
  status_field(count_text(asleep, "asleep", "asleep"), 84);
}

std::string playback_text(const Session& session) {
  const Playback& playback = session.playback;
  if (playback.speed_fraction() < 0.9) {
    return fmt::format("Slow motion: this scene keeps up only {}× real time",
                       number_text(playback.speed_fraction() * playback.speed, 2));
  }
  const double behind = session.comparison.latest().time() - session.comparison.time();
  if (session.comparison.steps() < session.comparison.latest().steps) {
    return fmt::format("{} {:.2f} s in the past", playback.paused() ? "Paused" : "Replaying",
                       behind);
  }
  return playback.paused() ? "Paused" : "";
}

}  // namespace

void draw_tools(AppState& app, bool labelled) {
  const auto tool = [&](ActionId id, Icon icon) {
    action_button(app, id, {.icon = icon, .emphasis = Emphasis::flat, .show_label = labelled});
    ImGui::SameLine();
  };
  tool(ActionId::grab, icons::grab);
  tool(ActionId::pin, icons::pin);
  tool(ActionId::push, icons::push);
  tool(ActionId::blast, icons::blast);
  tool(ActionId::shoot, icons::shoot);
  tool(ActionId::knife, icons::knife);
  tool(ActionId::ruler, icons::ruler);
  ImGui::Dummy(px(labelled ? 16 : 4, 0));
  ImGui::SameLine();
  action_button(app, ActionId::compare,
                {.icon = icons::compare, .emphasis = Emphasis::primary, .show_label = labelled});
}

void draw_toolbar(AppState& app, const Rect& area) {
  const Scope panel = begin_panel("toolbar", area, colors().bar, px(8, 6), no_scrolling);
  const StyleScope padding(ImGuiStyleVar_FramePadding, px(8, 6));
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(2, 6));
  menus(app);

  const bool labelled = area.width > px(1200);
  const float middle = std::floor(static_cast<float>(area.width) / 2) - px(labelled ? 325 : 124);
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), middle));
  draw_tools(app, labelled);

  const Button photo{
      .label = "Photo", .icon = icons::camera, .emphasis = Emphasis::flat, .show_label = labelled};
  const bool narrow = area.width < px(700);
  align_right(button_width(photo) + (narrow ? 3 : 5) * px(30));
  action_button(app, ActionId::photo, photo);
  ImGui::SameLine();
  if (!narrow) action_icon(app, ActionId::record, icons::record);
  ImGui::SameLine();
  action_icon(app, ActionId::export_panel, icons::video);
  ImGui::SameLine();
  if (!narrow) action_icon(app, ActionId::frame, icons::frame);
  for (const auto& [id, icon] : {std::pair{ActionId::library, icons::left_panel},
                                 std::pair{ActionId::controls, icons::right_panel}}) {
    ImGui::SameLine();
    if (icon_button(icon, action(id).label, action(id).shortcut)) perform(app, id);
  }
}

void draw_editor_toolbar(AppState& app, Rect& viewport) {
  if (viewport.width < 6 * px(40)) return;
  const Rect area = cut_left(viewport, px(40));
  const Scope panel = begin_panel("build", area, colors().bar, px(5, 6), no_scrolling);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(2, 4));
  if (icon_button(icons::plus, "Add an object", "Or right-click in the scene"))
    perform(app, ActionId::add);
  action_icon(app, ActionId::arrange, icons::arrange);
  action_icon(app, ActionId::rope_tool, icons::rope);
  action_icon(app, ActionId::spring_tool, icons::spring);
  action_icon(app, ActionId::join_tool, icons::join);
  action_icon(app, ActionId::path_tool, icons::path);
  action_icon(app, ActionId::events, icons::clock);
  ImGui::Dummy(px(0, 8));
  draw_undo_button(app, ActionId::undo, icons::undo, app.session.undo_stack.undo);
  draw_undo_button(app, ActionId::redo, icons::redo, app.session.undo_stack.redo);
}

void draw_timeline(Session& session, float width, bool labelled, Range* range) {
  const Comparison& comparison = session.comparison;
  const Clock first = comparison.earliest();
  const Clock last = comparison.latest();
  const auto span = static_cast<float>(last.steps - first.steps);
  const FontScope small(ui().small);
  const float label_width = labelled ? px(54) : 0;
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const float height = px(28);
  const float text_top = std::floor((height - ImGui::GetFontSize()) / 2);
  if (labelled) {
    const std::string from = fmt::format("{:.1f} s", first.time());
    paint_text(origin + ImVec2(label_width - px(4) - text_width(from), text_top), colors().muted,
               from);
    paint_text(origin + ImVec2(width - label_width + px(4), text_top), colors().muted,
               fmt::format("{:.1f} s", last.time()));
  }

  if (range != nullptr) {  // first, so that its handles take the mouse
    draw_export_range(session, *range, origin + ImVec2(label_width + px(6), height / 2),
                      width - 2 * label_width - px(12));
  }
  ImGui::SetCursorScreenPos(origin + ImVec2(label_width, 0));
  ImGui::InvisibleButton("timeline", {width - 2 * label_width, height});
  probe_item("timeline");
  const ImVec2 start = ImGui::GetItemRectMin() + ImVec2(px(6), height / 2);
  const float length = ImGui::GetItemRectSize().x - px(12);
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) {
    const float fraction = std::clamp((ImGui::GetIO().MousePos.x - start.x) / length, 0.0F, 1.0F);
    session.playback.seek(comparison, first.steps + std::llround(fraction * span));
  }
  const auto played = static_cast<float>(session.playback.playhead(comparison) - first.steps);
  const ImVec2 head =
      start + ImVec2(span > 0 ? length * std::clamp(played / span, 0.0F, 1.0F) : 0, 0);
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(start - px(0, 2), start + ImVec2(length, px(2)), colors().field_hovered,
                      px(2));
  list->AddRectFilled(start - px(0, 2), head + px(0, 2), colors().accent, px(2));
  list->AddRectFilled(head - px(3, 8), head + px(3, 8), colors().text, px(3));
  tooltip("Drag to go back in time.",
          "Play repeats what happened. A change or a drag discards the rest of the timeline.");
  ImGui::SameLine();
  ImGui::SetCursorScreenPos(origin + ImVec2(width, 0));
}

void draw_transport(AppState& app, const Rect& area) {
  const Scope panel = begin_panel("transport", area, colors().bar, px(8, 6), no_scrolling);
  const StyleScope padding(ImGuiStyleVar_FramePadding, px(8, 6));
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(4, 6));
  action_icon(app, ActionId::restart, icons::restart);
  ImGui::SameLine();
  action_icon(app, ActionId::step_back, icons::step_back);
  ImGui::SameLine();
  action_button(app, ActionId::play,
                {.icon = app.session.playback.paused() ? icons::play : icons::pause,
                 .show_label = false,
                 .width = px(40)});
  ImGui::SameLine();
  action_icon(app, ActionId::step, icons::step_forward);
  ImGui::SameLine();
  draw_speed(app.session.playback);
  ImGui::SameLine();

  const bool wide = area.width > px(700);
  const Button reset{.label = "Reset scene", .emphasis = Emphasis::flat};
  const Button plots{
      .label = "Plots", .icon = icons::plot, .emphasis = Emphasis::flat, .show_label = wide};
  const float extras = wide ? px(100) + button_width(reset) + 2 * px(4) : 0;
  const float width = ImGui::GetContentRegionAvail().x - button_width(plots) - extras;
  Range* range = app.exporter.shows_range() ? &app.exporter.choices.range : nullptr;
  if (width > px(140)) draw_timeline(app.session, width, true, range);
  if (wide) {
    draw_memory(app.session, px(100));
    ImGui::SameLine();
    action_button(app, ActionId::reset, reset);
    ImGui::SameLine();
  }
  action_button(app, ActionId::plots, plots);
}

void draw_status(AppState& app, const Rect& area) {
  const Scope panel = begin_panel("status", area, colors().bar, px(14, 3), no_scrolling);
  const FontScope small(ui().small);
  const Session& session = app.session;
  double step_seconds = 0;
  for (const Pane& pane : session.comparison.panes()) step_seconds += pane.stats().step_seconds;
  const World& world = session.active_pane().world();
  status_field(fmt::format("{:.2f} s", session.comparison.time()), 64, colors().text);
  status_field(milliseconds_text(step_seconds) + " per step", 124);
  draw_counts(world);
  if (session.comparison.size() == 1 && !world.topology->links.empty())
    status_field("stretch " + percent_text(session.active_pane().stats().stretch), 112);
  if (session.comparison.size() == 1 && world.settings.tolerance > 0 &&
      world.settings.iterations > 1 && iterations_made(world) > 0)
    status_field(
        fmt::format("{:.1f} of {} iterations", iterations_made(world), world.settings.iterations),
        128);
  if (world.settings.controls_error() && !world.topology->links.empty())
    status_field(count_text(static_cast<std::size_t>(world.substeps()), "substep", "substeps"),
                 104);
  const std::vector<SolverMiss>& misses = session.active_pane().readings().misses;
  if (!misses.empty())
    status_field(miss_message(*world.topology, misses.front()), 0, colors().changed);
  if (world.settings.backend == Backend::gpu) {
    const std::string reason = gpu_fallback_reason(world);
    const std::string device = gpu_device_name(world);
    status_field(reason.empty() ? "on " + (device.empty() ? "the graphics card" : device)
                                : fallback_message(reason),
                 0, reason.empty() ? colors().muted : colors().changed);
  }
  text(playback_text(session), colors().changed);

  const std::string_view hint = "F1 for help";
  align_right(text_width(hint));
  text(ImGui::GetContentRegionAvail().x + 1 >= text_width(hint) ? hint : "", colors().muted);
}

}  // namespace taut::app
