#include "app/widgets/fields.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/model/editing.hpp"
#include "app/model/scene_details.hpp"
#include "app/widgets/list_fields.hpp"
#include "app/widgets/widgets.hpp"
#include "io/json.hpp"
#include "physics/queries.hpp"
#include "scene/colors.hpp"
#include "scene/solver_kinds.hpp"

namespace taut::app {
namespace {

double as_number(const Value& value) {
  if (value.is_null()) return 0;
  return value.is_number() ? value.number() : infinity;
}

std::string exact_text(const Value& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.string() : to_json(value);
}

// These three share one field, in the present IdScope.
bool is_typing() {
  return ui().editing_id == ImGui::GetID("typing");
}

void start_typing(std::string initial) {
  ui().editing_id = ImGui::GetID("typing");
  ui().editing_since = ImGui::GetFrameCount();
  ui().edit_buffer = std::move(initial);
}

std::optional<std::string> continue_typing(const std::string& initial, float width) {
  const int frames = ImGui::GetFrameCount() - ui().editing_since;
  if (frames == 1) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(width);
  ImGui::InputText("##typing", &ui().edit_buffer, ImGuiInputTextFlags_AutoSelectAll);
  constexpr int frames_to_gain_focus = 3;
  if (ImGui::IsItemActive() || frames <= frames_to_gain_focus) return std::nullopt;
  ui().editing_id = 0;
  return ui().edit_buffer == initial ? std::nullopt : std::optional(ui().edit_buffer);
}

std::optional<Value> type_number(const Setting& setting, const Value& value, float width) {
  const std::optional<std::string> typed = continue_typing(exact_text(value), width);
  return typed ? std::optional(parse_typed_value(*typed, setting.unit)) : std::nullopt;
}

// `alignment` is 0 for left, 1 for right.
void paint_in_field(std::string_view str, ImU32 color, float alignment, float margin) {
  const ImVec2 size = ImGui::GetItemRectSize();
  const std::string shown = ellipsized(str, size.x - 2 * margin);
  const float x = std::floor(margin + alignment * (size.x - 2 * margin - text_width(shown)));
  paint_text(ImGui::GetItemRectMin() + ImVec2(x, ImGui::GetStyle().FramePadding.y), color, shown);
}

// How far along a slider the drag began, since the value itself is rounded.
float& position_at_press() {
  return *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("travel"));
}

// A track with a knob. A null value has no knob.
std::optional<Value> slider_track(std::string_view name, const Setting& setting, const Value& value,
                                  float width) {
  const SliderScale scale(setting);
  const float radius = px(6);
  ImGui::InvisibleButton("track", {std::max(width, 4 * radius), px(14)});
  probe_item(name);
  const ImVec2 start = ImGui::GetItemRectMin() + ImVec2(radius, px(14) / 2);
  const float length = ImGui::GetItemRectSize().x - 2 * radius;
  const ImVec2 knob =
      start + ImVec2(length * static_cast<float>(scale.position(as_number(value))), 0);

  ImDrawList* list = ImGui::GetWindowDrawList();
  const ImVec2 corner(radius, px(2));
  list->AddRectFilled(start - corner, start + corner + ImVec2(length, 0), colors().field_hovered,
                      px(2));
  if (!value.is_null()) {
    const bool highlighted = ImGui::IsItemHovered() || ImGui::IsItemActive();
    list->AddRectFilled(start - corner, knob + ImVec2(0, corner.y), colors().accent, px(2));
    list->AddCircleFilled(knob, radius + (highlighted ? px(1) : 0), colors().accent);
    list->AddCircleFilled(knob, radius - px(3), colors().panel);
  }

  // Touching the knob, or holding it still, must not round a value that was typed.
  const ImGuiIO& io = ImGui::GetIO();
  const bool jumps = value.is_null() || std::abs(io.MousePos.x - knob.x) > radius;
  const bool moved = ImGui::IsItemActivated() ? jumps : io.MouseDelta.x != 0;
  if (!moved || !(ImGui::IsItemActive() || ImGui::IsItemDeactivated())) return std::nullopt;
  const Value chosen = scale.value((io.MousePos.x - start.x) / length);
  return chosen == value ? std::nullopt : std::optional(chosen);
}

// The right-aligned value beside a slider. A click turns it into a text field.
std::optional<Value> slider_value_field(std::string_view name, const Setting& setting,
                                        const Value& value, std::string_view shown, float width) {
  const IdScope id(name);
  if (is_typing()) return type_number(setting, value, width);
  if (ImGui::InvisibleButton("reading", {width, ImGui::GetFrameHeight()}))
    start_typing(exact_text(value));
  probe_item(name);
  if (ImGui::IsItemHovered()) {
    fill_item(colors().field);
    ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  }
  paint_in_field(shown, value.is_null() ? colors().muted : colors().text, 1, px(2));
  return std::nullopt;
}

std::string_view choice_description(const Setting& setting, const Value& choice) {
  const SolverKind* kind = setting.key == "solver" ? find_solver_kind(choice.string()) : nullptr;
  return kind != nullptr ? kind->description : "";
}

// Starts a line with the label, and leaves the cursor `field_width` from its right end.
void draw_label(const Control& control, float field_width, std::string_view unit = {}) {
  const float available = ImGui::GetContentRegionAvail().x - field_width - px(8);
  const std::string label =
      unit.empty() ? control.label : fmt::format("{}, {}", control.label, unit);
  aligned_text(ellipsized(label, available - px(control.key_path.empty() ? 10 : 22)),
               control.note.inactive ? colors().muted : colors().text);
  ImGui::GetStateStorage()->SetFloat(ImGui::GetID("label end"), ImGui::GetItemRectMax().x);
  if (control.state.changed) {
    const ImVec2 dot = ImGui::GetItemRectMax() + ImVec2(px(7), -ImGui::GetFontSize() / 2);
    ImGui::GetWindowDrawList()->AddCircleFilled(dot, px(3), colors().changed);
  }
  if (field_width > 0) align_right(field_width);
}

bool is_numeric(const Setting& setting) {
  return setting.choices.empty() && setting.kind >= Kind::number && setting.kind <= Kind::stiffness;
}

// Whether the meaning of no value fits where the value would be, in a control this wide.
bool unset_text_fits(const Control& control, float width) {
  const Setting& setting = *control.setting;
  if (setting.kind == Kind::vector || setting.kind == Kind::range) return false;
  const float room =
      is_numeric(setting) ? width - text_width(control.label) - px(40) : 0.58F * width - px(28);
  return text_width(unset_text(setting)) <= room;
}

// Otherwise it goes in a note under the control.
std::string unset_reading(const Control& control) {
  return unset_text_fits(control, ImGui::GetContentRegionAvail().x) ? unset_text(*control.setting)
                                                                    : "not set";
}

std::optional<Value> edit_number(const Control& control) {
  const Setting& setting = *control.setting;
  const Value& value = control.state.value;
  const float width = ImGui::GetContentRegionAvail().x;
  std::string shown = value.is_null() ? unset_reading(control) : value_text(value, setting.unit);
  if (control.state.mixed) shown += " (mixed)";
  const float value_width = std::max(px(76), text_width(shown) + px(8));
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(8, 0));
  const StyleScope padding(ImGuiStyleVar_FramePadding, px(6, 2));
  draw_label(control, value_width);
  const auto typed =
      slider_value_field(control.name + " reading", setting, value, shown, value_width);
  const auto dragged = slider_track(control.name, setting, value, width);
  return typed ? typed : dragged;
}

std::optional<Value> edit_vector(const Control& control) {
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(4, 0));
  draw_label(control, 0, control.setting->unit);
  return vector_field(control.name, *control.setting, control.state.value,
                      ImGui::GetContentRegionAvail().x);
}

// The two ends of a range; one that is dragged past the other takes it along.
std::optional<Value> edit_range(const Control& control) {
  const Setting& setting = *control.setting;
  const float width = std::floor((ImGui::GetContentRegionAvail().x - px(4)) / 2);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(4, 0));
  draw_label(control, 0, setting.unit);
  Value::List ends = control.state.value.list();
  ends.resize(2);
  std::optional<Value> edited;
  for (std::size_t end = 0; end < 2; ++end) {
    if (end > 0) ImGui::SameLine();
    const std::string name = fmt::format("{}.{}", control.name, end == 0 ? "low" : "high");
    const std::optional<Value> entered = number_field(name, setting, ends[end], width);
    if (!entered) continue;
    if (!entered->is_number()) {
      edited = entered;  // null removes the range; the scene rejects other values
      continue;
    }
    const double number = entered->number();
    const double other = ends[1 - end].is_number() ? ends[1 - end].number() : 0;
    edited = end == 0 ? Value::List{number, std::max(number, other)}
                      : Value::List{std::min(number, other), number};
  }
  return edited;
}

// Within its object, if that is the one whose setting this is.
std::optional<int> selected_particle(const Session& session, const Control& control) {
  const Topology& topology = session.active_topology();
  const Index particle = session.annotations.selected.particle;
  if (particle >= topology.particles.size()) return std::nullopt;
  const Object& owner = topology.owner_of(particle);
  if (!control.name.starts_with(owner.name + '.')) return std::nullopt;
  return static_cast<int>(local_index(owner, particle));
}

// Other lists are edited as the JSON of a scene file, unless they are too long to read.
std::optional<Value> edit_as_text(const Control& control) {
  constexpr std::size_t max_list_length = 300;
  const Value& value = control.state.value;
  const std::string unset = unset_reading(control);
  const float width = std::floor(ImGui::GetContentRegionAvail().x * 0.58F);
  draw_label(control, width, control.setting->unit);
  if (value.is_list() && value.list().size() > max_list_length) {
    text(fmt::format("{} items", number_text(static_cast<double>(value.list().size()))),
         colors().muted);
    return std::nullopt;
  }
  const auto typed =
      text_field(control.name, value.is_null() ? "" : value_text(value, ""), unset, width);
  if (!typed) return std::nullopt;
  if (typed->empty()) return Value();
  if (control.setting->kind == Kind::text) return *typed;
  // The outer brackets may be left out.
  const bool bare = !typed->starts_with('[');
  return parse_json_or_word(bare ? fmt::format("[{}]", *typed) : *typed);
}

// A swatch, which opens the named colours and a picker.
std::optional<Value> edit_color(const Control& control) {
  const Value& value = control.state.value;
  const float width = std::floor(ImGui::GetContentRegionAvail().x * 0.58F);
  const std::string unset = unset_text(*control.setting);
  const std::optional<std::uint32_t> hex = parse_color(value);
  draw_label(control, width);
  if (hex)
    ImGui::GetWindowDrawList()->AddCircleFilled(ImGui::GetCursorScreenPos() + px(-12, 12), px(7),
                                                packed(rgb(*hex)));
  std::optional<Value> chosen;
  const Scope popup = begin_dropdown(control.name, hex ? value.string() : unset, width);
  if (!popup) return chosen;
  std::size_t count = 0;
  for (const NamedColor& color : named_colors()) {
    const IdScope id(color.name);
    if (count++ % 6 != 0) ImGui::SameLine(0, px(4));
    if (ImGui::InvisibleButton("swatch", px(30, 24))) {
      chosen = std::string(color.name);
      ImGui::CloseCurrentPopup();
    }
    probe_item(color.name);
    fill_item(packed(rgb(color.hex)));
    tooltip(color.name);
  }
  const Color now = rgb(hex.value_or(named_colors().front().hex));
  ImVec4 picked = ImGui::ColorConvertU32ToFloat4(packed(now));
  ImGui::SetNextItemWidth(px(200));
  if (ImGui::ColorPicker3("##picker", &picked.x,
                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                              ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions)) {
    const auto byte = [](float part) { return std::lround(255 * std::clamp(part, 0.0F, 1.0F)); };
    chosen = fmt::format("#{:02x}{:02x}{:02x}", byte(picked.x), byte(picked.y), byte(picked.z));
  }
  if (menu_row({.label = capitalised(unset), .selected = !hex, .width = px(200)})) chosen = Value();
  return chosen;
}

// The name of an object or a part, from a list.
std::optional<Value> edit_name(const Session& session, const Control& control) {
  const Setting& setting = *control.setting;
  const Value& value = control.state.value;
  const std::string unset = unset_reading(control);
  const float width = std::floor(ImGui::GetContentRegionAvail().x * 0.58F);
  draw_label(control, width);
  std::optional<Value> chosen;
  const Scope popup =
      begin_dropdown(control.name, value.is_string() ? value.string() : unset, width);
  if (!popup) return chosen;
  if (!setting.required &&
      menu_row({.label = unset_text(setting), .selected = value.is_null(), .width = px(180)}))
    chosen = Value();
  const std::vector<std::string> names = text_choices(session, setting, control.name);
  draw_visible_rows(names.size(), [&](std::size_t i) {
    if (menu_row({.label = names[i], .selected = value == Value(names[i]), .width = px(180)}))
      chosen = names[i];
  });
  return chosen;
}

std::optional<Value> edit_value(const Session& session, const Control& control) {
  const Setting& setting = *control.setting;
  const Value& value = control.state.value;
  if (!setting.choices.empty()) {
    const float width = std::floor(ImGui::GetContentRegionAvail().x * 0.58F);
    draw_label(control, width);
    return choice_field(control.name, setting, control.state.mixed ? "mixed" : value, width);
  }
  if (is_color(setting)) return edit_color(control);
  if (setting.names_object || setting.key == "part") return edit_name(session, control);
  if (has_rows(setting, value)) {
    draw_label(control, px(28), setting.kind == Kind::loads ? "" : setting.unit);
    return edit_rows(control.name, setting, value,
                     selected_particle(session, control).value_or(-1));
  }
  switch (setting.kind) {
    case Kind::indices: {
      const std::string unset = unset_reading(control);
      const float width = std::floor(ImGui::GetContentRegionAvail().x * 0.58F);
      draw_label(control, width);
      return edit_particles(control.name, value, unset, selected_particle(session, control), width);
    }
    case Kind::flag: {
      const bool on = value.is_bool() && value.boolean();
      draw_label(control, px(30));
      return toggle(control.name, on) ? std::optional<Value>(!on) : std::nullopt;
    }
    case Kind::number:
    case Kind::integer:
    case Kind::stiffness:
      return edit_number(control);
    case Kind::vector:
      return edit_vector(control);
    case Kind::range:
      return edit_range(control);
    default:
      return edit_as_text(control);
  }
}

std::string tooltip_details(const Control& control) {
  const Setting& setting = *control.setting;
  std::string str;
  if (!setting.unset.empty()) str += fmt::format("When not set: {}.\n", unset_text(setting));
  if (!setting.live) str += "A change restarts the object.\n";
  if (setting.choices.empty() && setting.kind >= Kind::number && setting.kind <= Kind::vector) {
    str += "Click the number to type one. ";
  }
  str += "Right-click to reset.";
  return control.key_path.empty()
             ? str
             : str + "\nThe star makes it a key slider, for the Try tab and presentations.";
}

}  // namespace

std::optional<Value> number_field(std::string_view name, const Setting& setting, const Value& value,
                                  float width) {
  const IdScope id(name);
  if (is_typing()) return type_number(setting, value, width);
  const bool clicked =
      ImGui::InvisibleButton("number", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
  probe_item(name);
  const bool highlighted = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (highlighted) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  fill_item(highlighted ? colors().field_hovered : colors().field);
  paint_in_field(value.is_null() ? "–" : value_text(value, ""), colors().text, 0.5F, px(3));

  const SliderScale scale(setting);
  if (ImGui::IsItemActivated())
    position_at_press() = static_cast<float>(scale.position(as_number(value)));
  const float dragged = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left).x;
  if (clicked && dragged == 0) start_typing(exact_text(value));
  if (!ImGui::IsItemActive() || dragged == 0) return std::nullopt;
  const Value chosen =
      scale.value(position_at_press() + dragged / px(setting.logarithmic ? 200 : 400));
  return chosen == value ? std::nullopt : std::optional(chosen);
}

std::optional<Value> vector_field(std::string_view name, const Setting& setting, const Value& value,
                                  float width) {
  const float each = std::floor((width - 2 * px(4)) / 3);
  Value::List parts = value.list();
  parts.resize(3);
  bool edited = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine(0, px(4));
    if (const auto part =
            number_field(fmt::format("{}.{}", name, "xyz"[axis]), setting, parts[axis], each)) {
      parts[axis] = *part;
      edited = true;
    }
  }
  if (!edited) return std::nullopt;
  std::ranges::replace(parts, Value(), Value(0));
  return Value(std::move(parts));
}

std::optional<std::string> text_field(std::string_view name, const std::string& current,
                                      std::string_view placeholder, float width) {
  const IdScope id(name);
  if (is_typing()) return continue_typing(current, width);
  if (ImGui::InvisibleButton("text", {std::max(width, 1.0F), ImGui::GetFrameHeight()}))
    start_typing(current);
  probe_item(name);
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  fill_item(ImGui::IsItemHovered() ? colors().field_hovered : colors().field);
  paint_in_field(current.empty() ? placeholder : current,
                 current.empty() ? colors().muted : colors().text, 0, px(8));
  return std::nullopt;
}

std::optional<Value> choice_field(std::string_view name, const Setting& setting, const Value& value,
                                  float width) {
  std::optional<Value> chosen;
  const Scope popup = begin_dropdown(name, value_text(value, setting.unit), width);
  if (!popup) return chosen;
  const bool described = !choice_description(setting, setting.choices.front()).empty();
  for (const Value& choice : setting.choices) {
    const bool clicked = menu_row({.label = value_text(choice, setting.unit),
                                   .selected = choice == value,
                                   .detail = choice_description(setting, choice),
                                   .width = described ? px(270) : width - px(16)});
    if (clicked && choice != value) chosen = choice;
  }
  return chosen;
}

void setting_control(Session& session, const Control& control,
                     const std::function<void(const std::optional<Value>&)>& apply) {
  const IdScope id(control.name);
  std::string note = control.note.text;
  if (note.empty() && control.state.value.is_null() && !control.state.mixed &&
      !unset_text_fits(control, ImGui::GetContentRegionAvail().x))
    note = fmt::format("Not set: {}.", unset_text(*control.setting));
  ImGui::BeginGroup();
  const std::optional<Value> value = edit_value(session, control);
  if (!note.empty()) {
    // Close under its own control, so that it is not taken for the next one's.
    ImGui::SetCursorScreenPos({ImGui::GetCursorScreenPos().x, ImGui::GetItemRectMax().y});
    footnote(note);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(3));
    ImGui::Dummy({0, 0});
  }
  ImGui::EndGroup();
  if (hover_delay_elapsed()) {
    std::string help(control.setting->help);
    std::ranges::replace(help, '\n', ' ');
    show_tooltip(help, tooltip_details(control));
  }
  const bool resets = ImGui::IsItemClicked(ImGuiMouseButton_Right);
  if (resets || value) session.notices.attempt([&] { apply(resets ? std::nullopt : value); });
  if (control.key_path.empty()) return;
  const ImVec2 star(ImGui::GetStateStorage()->GetFloat(ImGui::GetID("label end")) +
                        px(control.state.changed ? 20 : 11),
                    ImGui::GetItemRectMin().y + px(is_numeric(*control.setting) ? 10 : 12));
  if (star_toggle(control.name, star, is_key_item(session, KeyList::sliders, control.key_path),
                  ImGui::IsItemHovered()))
    session.notices.attempt([&] { toggle_key_item(session, KeyList::sliders, control.key_path); });
}

void edit_setting(Session& session, const Control& control) {
  setting_control(session, control, [&](const std::optional<Value>& value) {
    set_from_control(session, control.name, value);
  });
}

void edit_magnitude(Session& session, const std::string& path, Note note) {
  const SettingsEditor editor(session);
  const Setting* setting = magnitude_setting(path);
  const Control control{setting,
                        std::string(setting->key),
                        key_label(setting->key),
                        editor.read_magnitude(path),
                        std::move(note),
                        path};
  setting_control(session, control, [&](const std::optional<Value>& value) {
    value ? editor.set_magnitude(path, *value) : editor.reset(path);
  });
}

}  // namespace taut::app
