#include "app/panels/sweep_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/model/plotting.hpp"
#include "app/model/preferences.hpp"
#include "app/model/readouts.hpp"
#include "app/model/scene_files.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "lab/formula.hpp"

namespace taut::app {
namespace {

// Starts a row of the form, and returns the width that is left for its controls.
float form_row(std::string_view label) {
  aligned_text(label, colors().muted);
  ImGui::SameLine(px(64));
  return ImGui::GetContentRegionAvail().x;
}

// What is typed is kept within the setting's valid range.
void form_number(std::string_view name, const Setting& setting, double& number, float width) {
  const std::optional<Value> entered = number_field(name, setting, number, width);
  if (!entered || !entered->is_number()) return;
  number = std::clamp(entered->number(), setting.valid.low, setting.valid.high);
  if (setting.kind == Kind::integer) number = std::round(number);
}

// Continues the line with a word between two fields.
void form_word(std::string_view word, float width) {
  ImGui::SameLine();
  const float start = ImGui::GetCursorPosX();
  aligned_text(ellipsized(word, width), colors().muted);
  ImGui::SameLine(start + width + px(4));
}

}  // namespace

void SweepPanel::update(Session& session) {
  if (session.opened_since(scene_generation_)) {
    sweeper_.reset();
    awaiting_results_ = false;
    form_ = suggested_sweep(session);
  }
  if (!awaiting_results_) return;
  sweeper_->poll();
  const auto [rows, still_running, message] = sweeper_->progress();
  if (still_running) return;
  awaiting_results_ = false;
  session.notices.show_info(fmt::format("Swept {} of {} runs", rows, sweeper_->size()));
  check_theory(session);
  if (!message.empty()) session.notices.show_error(capitalised(message));
}

void SweepPanel::check_theory(Session& session) const {
  if (form_.theory.empty()) return;
  session.notices.attempt([&] {
    evaluate_formula(form_.theory, session.comparison.scene());
    const std::string note = sweeper_ ? sweeper_->theory_note(form_.theory) : "";
    if (!note.empty()) session.notices.show_error(note);
  });
}

void SweepPanel::draw_buttons(Session& session, Renderer& renderer) {
  if (awaiting_results_) {
    if (button({.label = "Stop", .help = "Keep the runs so far.", .width = px(60)}))
      sweeper_->stop();
    ImGui::SameLine();
    aligned_text(fmt::format("{} of {}", sweeper_->progress().rows, sweeper_->size()),
                 colors().muted);
    return;
  }
  if (button({.label = "Run",
              .emphasis = Emphasis::primary,
              .help = "Run the scene from its start, once for each value.",
              .width = px(60)})) {
    awaiting_results_ =
        session.notices.attempt([&] { sweeper_ = std::make_unique<Sweeper>(session, form_); });
  }
  if (!sweeper_) return;
  ImGui::SameLine();
  const auto style = csv_menu({.label = "CSV",
                               .emphasis = Emphasis::flat,
                               .help = "Save the results for a spreadsheet.",
                               .width = px(40)});
  if (style) {
    session.notices.attempt(
        [&] { save_new_file(session, documents_folder(), "-sweep.csv", sweeper_->csv(*style)); });
  }
  ImGui::SameLine(0, 0);
  draw_picture_menu(session, renderer, "-sweep", [&] { return sweeper_->plot(form_.theory); });
}

void SweepPanel::draw_variation(const Session& session) {
  const float width = form_row("Vary");
  if (const Scope popup = begin_dropdown("sweep setting", form_.path, width)) {
    if (ImGui::IsWindowAppearing()) listed_object_ = owner_of_path(session, form_.path);
    if (const auto chosen = pick_setting(session, listed_object_, form_.path)) {
      form_.choose(*chosen);
      ImGui::CloseCurrentPopup();
    }
  }
  form_row("From");
  form_number("sweep from", form_.setting, form_.range.low, px(62));
  form_word("to", px(16));
  form_number("sweep to", form_.setting, form_.range.high, px(62));
  ImGui::SameLine();
  aligned_text(form_.setting.unit, colors().muted);

  static const Setting runs{.key = "runs",
                            .kind = Kind::integer,
                            .valid = {2, SweepForm::max_runs},
                            .slider = {2, SweepForm::max_runs}};
  static const Setting seconds{
      .key = "seconds", .unit = "s", .valid = {0, 1e6}, .slider = {0, 120}};
  form_row("Runs");
  double count = form_.runs;
  form_number("sweep runs", runs, count, px(62));
  form_.runs = static_cast<int>(count);
  form_word("of", px(16));
  form_number("sweep seconds", seconds, form_.seconds, px(62));
  ImGui::SameLine();
  aligned_text("s each", colors().muted);
}

void SweepPanel::draw_measure(const Session& session) {
  SweepMeasure& measure = form_.measure;
  if (const Scope popup = begin_dropdown("sweep measure", measure.path, form_row("Measure"))) {
    if (ImGui::IsWindowAppearing()) listed_object_ = owner_of_path(session, measure.path);
    if (const auto id =
            pick_measure(session.active_topology(), listed_object_, {&measure.path, 1})) {
      measure.path = path_of(session, *id);
      ImGui::CloseCurrentPopup();
    }
  }
  const Scope popup = begin_dropdown("sweep statistic", key_label(kind_of(measure.statistic).key),
                                     form_row("Take"));
  if (!popup) return;
  for (const auto& [statistic, key, help] : statistic_kinds) {
    if (menu_row({key_label(key), statistic == measure.statistic, "", icons::none, px(170)}))
      measure.statistic = statistic;
    tooltip(help);
  }
}

void SweepPanel::draw_theory(Session& session) {
  const auto typed =
      text_field("sweep theory", form_.theory, "a formula, if any", form_row("Theory"));
  tooltip("A curve to compare with, such as 2 * pi * sqrt(rope.length / g).",
          "Hover over a setting in the Vary list for its path.");
  if (!typed) return;
  // It is kept even if it cannot be read, so that it can be corrected.
  form_.theory = *typed;
  check_theory(session);
}

void SweepPanel::draw(Session& session, Renderer& renderer) {
  ImGui::BeginChild("sweep form", {std::min(px(270), ImGui::GetContentRegionAvail().x), 0});
  {
    const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(6, 5));
    draw_variation(session);
    draw_measure(session);
    draw_theory(session);
  }
  ImGui::EndChild();
  ImGui::SameLine(0, px(12));
  const ImVec2 size = ImGui::GetContentRegionAvail();
  if (size.x < px(60) || size.y < px(20)) {
    ImGui::NewLine();
  } else if (!sweeper_) {
    paragraph(
        "A sweep runs the scene once for each value of a setting, and plots one number from each "
        "run. For a resonance curve, vary what drives the motion, and take the amplitude of a "
        "position.",
        colors().muted);
  } else {
    chart_.draw(session, renderer, "sweep plot", size,
                [&](std::optional<Vec2> /*cursor*/) { return sweeper_->plot(form_.theory); });
  }
}

}  // namespace taut::app
