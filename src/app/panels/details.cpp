// The dialog for a scene's title and text, its key sliders and its readouts.
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/model/scene_details.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

// The two ends of a slider, which begin as the setting's own.
std::optional<Value> key_range_fields(const std::string& name, const KeyControl& control) {
  const Setting& setting = control.setting;
  Value::List ends{setting.slider.low, setting.slider.high};
  std::optional<Value> edited;
  for (std::size_t end = 0; end < 2; ++end) {
    if (const auto entered =
            number_field(name + (end == 0 ? " low" : " high"), setting, ends[end], px(60))) {
      ends[end] = *entered;
      edited = entered->is_null() ? Value() : Value(ends);
    }
    tooltip(end == 0 ? "The slider's left end." : "The slider's right end.");
    ImGui::SameLine();
  }
  return edited;
}

void draw_key_item(Session& session, KeyList list, std::size_t index, const Value& item,
                   std::span<const KeyControl> controls) {
  const IdScope id(index);
  const std::string& path = key_item_path(item, list);
  const std::string name =
      fmt::format("{} {}", list == KeyList::sliders ? "slider" : "readout", index);
  const auto set = [&](std::string_view member, const Value& value) {
    session.notices.attempt([&] { edit_key_item(session, list, index, member, value); });
  };
  const float start = ImGui::GetCursorPosX();
  const float spare = std::max(ImGui::GetContentRegionAvail().x - px(300), px(120));
  aligned_text(ellipsized(path, 0.4F * spare - px(8)), colors().muted);
  ImGui::SameLine(start + 0.4F * spare);
  const Value& label = item.member("label");
  if (const auto typed =
          text_field(name + " label", label.is_null() ? "" : label.string(), "Label", 0.6F * spare))
    set("label", typed->empty() ? Value() : Value(*typed));
  ImGui::SameLine();
  const auto control = std::ranges::find(controls, path, &KeyControl::path);
  if (control != controls.end() && control->setting.choices.empty() &&
      control->setting.kind >= Kind::number && control->setting.kind <= Kind::vector) {
    if (const auto range = key_range_fields(name, *control)) set("range", *range);
  }
  ImGui::SameLine(start + spare + px(146));
  const bool is_slider = list == KeyList::sliders;
  const char* flag = is_slider ? "restart" : "period";
  const bool on = item.member(flag) == Value(true);
  if (toggle(fmt::format("{} {}", name, flag), on)) set(flag, on ? Value() : Value(true));
  ImGui::SameLine(0, px(4));
  aligned_text(is_slider ? "Restart" : "Period");
  tooltip(is_slider ? "A change starts the scene again."
                    : "Show how long the measure takes to repeat, instead of its value.");
  align_right(2 * px(28) + px(2));
  if (icon_button(icons::up, "Move up"))
    session.notices.attempt([&] { move_key_item_up(session, list, index); });
  ImGui::SameLine(0, px(2));
  if (icon_button(icons::trash, "Remove"))
    session.notices.attempt([&] { remove_key_item(session, list, index); });
}

void draw_key_list(Session& session, KeyList list, std::string_view title, std::string_view how) {
  const IdScope id(title);
  separator();
  heading(title);
  const Value::List items = key_items(session, list);
  const std::vector<KeyControl> controls =
      list == KeyList::sliders ? key_controls(session) : std::vector<KeyControl>();
  for (std::size_t i = 0; i < items.size(); ++i)
    draw_key_item(session, list, i, items[i], controls);
  footnote(how);
}

}  // namespace

void DetailsPanel::draw(AppState& app) {
  Session& session = app.session;
  const bool open = app.dialog == Dialog::details;
  const auto store = [&] {
    session.notices.attempt([&] { set_description(session, title_, about_); });
  };
  const bool is_other_scene = session.opened_since(scene_generation_);
  if (was_open_ && !open && !is_other_scene) store();
  if (open && (!was_open_ || is_other_scene)) {
    title_ = session.comparison.scene().title;
    about_ = session.comparison.scene().about;
  }
  was_open_ = open;
  const Scope dialog = begin_dialog("details", open, px(680, 520));
  if (!dialog) return;
  ImGui::BeginChild("fields", {0, -ImGui::GetFrameHeightWithSpacing()});
  heading("Title");
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##title", "What the scene is called", &title_);
  probe_item("scene title");
  if (ImGui::IsItemDeactivatedAfterEdit()) store();
  heading("Text");
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##about", "What it shows, and what to try", &about_);
  probe_item("scene text");
  if (ImGui::IsItemDeactivatedAfterEdit()) store();
  if (text_width(about_) > ImGui::GetContentRegionAvail().x) footnote(about_);
  draw_key_list(session, KeyList::sliders, "Key sliders",
                "To add one, click the star beside any setting.");
  draw_key_list(session, KeyList::readouts, "Readouts",
                "To add one, click the star beside a measure, on the Measures tab.");
  ImGui::EndChild();
  ImGui::Dummy({0, ImGui::GetFrameHeight()});
  align_right(px(84));
  if (button({.label = "Done", .emphasis = Emphasis::primary, .width = px(84)}))
    app.dialog = Dialog::none;
}

}  // namespace taut::app
