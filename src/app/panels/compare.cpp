#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/model/readouts.hpp"
#include "app/model/session.hpp"
#include "app/model/settings_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "lab/tables.hpp"
#include "lab/variants.hpp"
#include "render/view.hpp"

namespace taut::app {
namespace {

struct Column {
  const char* title;
  float width;  // 0 shares what is left
  std::string_view help;
};

constexpr auto columns = std::to_array<Column>({
    {"Pane", 34, "Choose a pane, and the settings panel changes it alone."},
    {"Solver", 100, ""},
    {"Backend", 56, "The processor, or the graphics card."},
    {"Substeps", 56, "Drag a number sideways, or click it to type."},
    {"Iterations", 56, "Drag a number sideways, or click it to type."},
    {"Other", 44, "Any other setting in which a pane differs, and its name."},
    {"Time per step", 84, "The processor's time for one step, averaged over about a second."},
    {"Stretch", 0, "The mean stretch of the links."},
    {"Worst", 0, "The stretch of the worst link."},
    {"Energy gained", 86,
     "The change in energy since the pane began. Left alone, with no damping or friction, it "
     "should be zero."},
    {"", 28, ""},
});

void draw_titles() {
  const FontScope small(ui().small);
  for (const Column& column : columns) {
    ImGui::TableNextColumn();
    text(column.title, colors().muted);
    tooltip(column.help);
  }
}

void draw_world_field(Session& session, std::size_t pane, const std::string& key) {
  ImGui::TableNextColumn();
  const SettingsEditor editor(session, pane);
  const std::string path = "world." + key;
  const Setting& setting = *session.comparison.scene().world.find(key);
  const std::string name = fmt::format("pane {} {}", pane + 1, key);
  const Value value = editor.read(path).value;
  const float width = ImGui::GetContentRegionAvail().x;
  const std::optional<Value> edit = setting.choices.empty()
                                        ? number_field(name, setting, value, width)
                                        : choice_field(name, setting, value, width);
  if (edit) session.notices.attempt([&] { editor.set(path, *edit); });
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
    session.notices.attempt([&] { editor.reset(path); });
}

void draw_other_settings(AppState& app, std::size_t pane) {
  Session& session = app.session;
  PaneSpec spec = session.comparison.spec(pane);
  std::erase_if(spec.changes, [](const Change& change) {
    return change.path == "world.solver" || change.path == "world.backend" ||
           change.path == "world.substeps" || change.path == "world.iterations";
  });
  ImGui::TableNextColumn();
  const std::string count = spec.changes.empty() ? "–" : std::to_string(spec.changes.size());
  const Scope popup = begin_dropdown(fmt::format("pane {} other", pane + 1), count,
                                     ImGui::GetContentRegionAvail().x);
  if (!popup) return;
  const float width = px(280);
  footnote("Name");
  if (const auto label =
          text_field("pane name", spec.label, session.comparison.label(pane), width)) {
    session.notices.attempt([&] { session.comparison.rename_pane(pane, *label); });
  }
  for (const Change& change : spec.changes) {
    if (list_row({change.path, false, value_text(change.value, ""), icons::close, width})) {
      session.notices.attempt([&] { session.comparison.clear_pane_change(pane, change.path); });
    }
    tooltip("Click to follow the other panes again.");
  }
  if (menu_row({.label = "Change any setting of this pane", .icon = icons::plus, .width = width})) {
    session.edited_pane = pane;
    app.panel_state.controls = true;
  }
}

// A bar behind the number shows it against the largest among the panes.
void draw_statistic(const Comparison& comparison, std::size_t pane, double PaneStats::* statistic,
                    std::string (*to_text)(double)) {
  ImGui::TableNextColumn();
  double largest = 0;
  for (const Pane& other : comparison.panes()) {
    if (!other.blow_up()) largest = std::max(largest, std::abs(other.stats().*statistic));
  }
  ImGui::AlignTextToFramePadding();
  if (const std::optional<BlowUp>& blow_up = comparison.pane(pane).blow_up()) {
    text(statistic == &PaneStats::step_seconds ? "blew up" : "–", colors().error);
    tooltip(blow_up->message());
    return;
  }
  if (to_text == percent_text && comparison.pane(pane).world().topology->links.empty()) {
    text("no links", colors().muted);
    return;
  }
  const double value = comparison.pane(pane).stats().*statistic;
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const auto fraction = static_cast<float>(largest > 1e-9 ? std::abs(value) / largest : 0);
  ImGui::GetWindowDrawList()->AddRectFilled(
      low, low + ImVec2(std::max(fraction * width, px(2)), ImGui::GetFrameHeight()),
      colors().accent_soft, px(3));
  paint_text(low + px(6, 4), colors().text, to_text(value));
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  if (statistic != &PaneStats::step_seconds || timing_note(comparison).empty()) return;
  tooltip(timing_note(comparison));
  const FontScope small(ui().small);
  const std::string_view kind = is_vectorised(comparison.pane(pane)) ? "SIMD" : "scalar";
  paint_text(low + ImVec2(width - text_width(kind) - px(4), px(5)), colors().muted, kind);
}

std::string joules_text(double joules) {
  if (std::abs(joules) < 0.001) return "0 J";
  return fmt::format("{}{} J", joules > 0 ? "+" : "−", number_text(std::abs(joules), 3));
}

// Makes the settings panel change this pane alone, or all of them again. It has the pane's colour.
void draw_pane_button(Session& session, std::size_t pane) {
  const Color color = style_of(read_view(session.comparison.scene().view).theme).series_color(pane);
  const bool edited = session.edited_pane == pane;
  if (button({.label = std::to_string(pane + 1),
              .emphasis = selected_if(edited),
              .help = session.comparison.label(pane),
              .shortcut =
                  edited ? "Click to change all panes again." : "Click to change only this pane.",
              .width = px(34),
              .dot = packed(color)})) {
    session.edited_pane = edited ? std::nullopt : std::optional(pane);
  }
}

// Returns whether the user asked to remove the pane.
bool draw_pane_row(AppState& app, std::size_t pane) {
  Session& session = app.session;
  const IdScope id(pane);
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  draw_pane_button(session, pane);
  for (const char* key : {"solver", "backend", "substeps", "iterations"})
    draw_world_field(session, pane, key);
  draw_other_settings(app, pane);
  draw_statistic(session.comparison, pane, &PaneStats::step_seconds, milliseconds_text);
  draw_statistic(session.comparison, pane, &PaneStats::stretch, percent_text);
  draw_statistic(session.comparison, pane, &PaneStats::worst_stretch, percent_text);
  draw_statistic(session.comparison, pane, &PaneStats::energy_change, joules_text);
  ImGui::TableNextColumn();
  return icon_button(icons::close, fmt::format("Close pane {}", pane + 1));
}

void balance_button(Session& session, BalanceGoal goal, std::string_view label,
                    std::string_view what) {
  std::string help(balance_error(session.comparison, goal));
  if (help.empty()) {
    help = fmt::format("Find the substeps that give every pane the {} of pane {}.", what,
                       session.active_index() + 1);
  }
  if (button({.label = label, .enabled = !session.balancer, .help = help})) {
    session.notices.attempt([&] { start_balancing(session, goal); });
  }
  ImGui::SameLine();
}

}  // namespace

void draw_pane_selector(Session& session) {
  const std::size_t count = session.comparison.size();
  if (count == 1) return;
  const float rest = ImGui::GetContentRegionAvail().x - static_cast<float>(count) * px(36);
  if (button({.label = "All panes",
              .emphasis = selected_if(!session.edited_pane),
              .help = "Change every pane that has no value of its own.",
              .width = rest})) {
    session.edited_pane.reset();
  }
  for (std::size_t pane = 0; pane < count; ++pane) {
    ImGui::SameLine(0, px(2));
    draw_pane_button(session, pane);
  }
  separator();
}

void draw_compare_buttons(AppState& app) {
  Session& session = app.session;
  if (session.comparison.size() == 1) return;
  balance_button(session, BalanceGoal::equal_time, "Equal time", "time per step");
  balance_button(session, BalanceGoal::equal_stretch, "Equal stretch", "stretch");
  const bool copy = button({.label = "Copy table",
                            .help = "Copy these figures as a Markdown table.",
                            .shortcut = "With Shift, separated by tabs for a spreadsheet."});
  if (copy) {
    const std::string table = ImGui::GetIO().KeyShift
                                  ? comparison_csv(session.comparison, {.tabs = true})
                                  : comparison_table(session.comparison);
    ImGui::SetClipboardText(table.c_str());
    session.notices.show_info("Copied the table.");
  }
  ImGui::SameLine();
  if (button({.label = "Add pane",
              .icon = icons::plus,
              .show_label = false,
              .enabled = session.comparison.size() < max_panes,
              .help = "Add a pane, up to four. It starts from the present moment."})) {
    session.notices.attempt([&] { add_pane(session); });
  }
}

void draw_compare_table(AppState& app) {
  Session& session = app.session;
  if (session.comparison.size() == 1) {
    paragraph(
        "Run this scene under two to four solvers or settings at once, with one camera, one "
        "clock and one mouse.",
        colors().muted);
    action_button(app, ActionId::compare,
                  {.label = is_all_bodies(session.active_topology()) ? "Compare with one substep"
                                                                     : "Compare with Verlet",
                   .emphasis = Emphasis::primary});
    return;
  }
  const StyleScope padding(ImGuiStyleVar_CellPadding, px(3, 2));
  const float width = std::max(ImGui::GetContentRegionAvail().x, px(690));
  if (ImGui::BeginTable("panes", columns.size(), ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY,
                        {0, 0}, width - px(2))) {
    for (const Column& column : columns) {
      const bool fixed = column.width > 0;
      ImGui::TableSetupColumn(
          column.title,
          fixed ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
          fixed ? px(column.width) : 1);
    }
    draw_titles();
    std::optional<std::size_t> closed;
    for (std::size_t pane = 0; pane < session.comparison.size(); ++pane) {
      if (draw_pane_row(app, pane)) closed = pane;
    }
    ImGui::EndTable();
    if (closed) session.notices.attempt([&] { remove_pane(session, *closed); });
  }
}

}  // namespace taut::app
