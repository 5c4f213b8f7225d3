#include <fmt/format.h>

#include <algorithm>

#include "app/model/editing.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "io/json.hpp"
#include "scene/checks.hpp"
#include "scene/edits.hpp"
#include "scene/setting.hpp"
#include "scene/setting_paths.hpp"

namespace taut::app {
namespace {

// The fields of one event, from left to right. What the user gives is kept as an edit to make
// afterwards, since it may be refused.
class EventRow {
 public:
  EventRow(const Session& session, std::size_t index)
      : session_(session), index_(index), event_(scene().events[index]) {}

  void draw() {
    draw_time();
    if (event_.blast) {
      draw_blast(*event_.blast);
    } else if (event_.cut) {
      draw_cut(*event_.cut);
    } else if (event_.fire) {
      label_text("fire", 36);
      if (const auto name = target_dropdown(EventKind::fire, event_.fire->object)) {
        edit = [name](Event& event) { event.fire = Fire{*name}; };
      }
    } else {
      draw_change();
    }
  }

  std::function<void(Event&)> edit;

 private:
  [[nodiscard]] const Scene& scene() const { return session_.comparison.scene(); }
  [[nodiscard]] std::string name(std::string_view part) const {
    return fmt::format("event {} {}", index_, part);
  }

  void label_text(std::string_view str, float width) const {
    const float start = ImGui::GetCursorPosX();
    aligned_text(str, event_.at < session_.comparison.time() ? colors().muted : colors().text);
    ImGui::SameLine(start + px(width));
  }

  [[nodiscard]] std::optional<Value> number(std::string_view part, const Setting& setting,
                                            const Value& value, float width = 60) const {
    std::optional<Value> entered = number_field(name(part), setting, value, px(width));
    ImGui::SameLine();
    return entered;
  }

  [[nodiscard]] std::optional<Value> vector(const Setting& setting, const Value& value) const {
    Value::List parts = value.is_list() ? value.list() : Value::List(3, 0);
    std::optional<Value> entered;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (const auto part = number(std::string(1, "xyz"[axis]), setting, parts[axis], 50)) {
        parts[axis] = *part;
        entered = parts;
      }
    }
    return entered;
  }

  template <typename List>
  [[nodiscard]] std::optional<std::string> dropdown(std::string_view part, std::string_view current,
                                                    const List& list) const {
    std::optional<std::string> chosen;
    if (const Scope popup = begin_dropdown(name(part), current, px(108))) {
      for (const std::string& each : list()) {
        if (menu_row({each, each == current, "", icons::none, px(170)}) && each != current)
          chosen = each;
      }
    }
    ImGui::SameLine();
    return chosen;
  }

  [[nodiscard]] std::optional<std::string> target_dropdown(EventKind kind,
                                                           std::string_view current) const {
    return dropdown("subject", current, [&] { return event_targets(session_, kind); });
  }

  // A drag stops at the events on either side, or this row would become another's under the mouse.
  void draw_time() {
    static const Setting time{.key = "at", .unit = "s", .valid = {0, 1e9}, .slider = {0, 10}};
    label_text("At", 22);
    if (const auto at = number("time", time, event_.at, 56)) {
      const std::vector<Event>& events = scene().events;
      Range range = time.valid;
      if (ImGui::IsAnyMouseDown() && index_ > 0) range.low = events[index_ - 1].at;
      if (ImGui::IsAnyMouseDown() && index_ + 1 < events.size()) range.high = events[index_ + 1].at;
      edit = [at, range](Event& event) {
        event.at = std::clamp(checked_number(*at, time.valid, "s"), range.low, range.high);
      };
    }
    label_text("s,", 20);
  }

  void draw_blast(const Blast& blast) {
    static const Setting point{.key = "blast", .kind = Kind::vector, .unit = "m"};
    static const Setting speed{.key = "speed", .unit = "m/s", .slider = {0, 50}};
    label_text("blast", 36);
    if (const auto entered = vector(point, to_value(blast.point))) {
      edit = [entered, blast](Event& event) {
        event.blast = Blast{to_vector(checked_setting(point, *entered)), blast.speed};
      };
    }
    label_text("m, with", 54);
    if (const auto entered = number("speed", speed, blast.speed)) {
      edit = [entered, blast](Event& event) {
        event.blast = Blast{blast.point, checked_number(*entered)};
      };
    }
    label_text("m/s", 30);
  }

  void draw_cut(const Cut& cut) {
    label_text("cut", 36);
    if (const auto name = target_dropdown(EventKind::cut, cut.object)) {
      edit = [name](Event& event) { event.cut = Cut{*name, 0}; };
    }
    label_text("at link", 46);
    const Object& object =
        session_.active_topology().objects[index_of(scene(), cut.object).value_or(0)];
    const Setting link{.key = "link",
                       .kind = Kind::integer,
                       .slider = {0, std::max(static_cast<double>(object.links.size()) - 1, 1.0)}};
    if (const auto entered = number("link", link, cut.link)) {
      edit = [entered, cut](Event& event) { event.cut = Cut{cut.object, *entered}; };
    }
  }

  [[nodiscard]] std::vector<std::string> keys_of(const std::string& owner) const {
    const Settings& settings = settings_of(scene(), owner);
    std::vector<std::string> keys;
    for (const Setting& setting : settings.declarations()) {
      if (owner != "*" && setting.live && applies(settings, setting))
        keys.emplace_back(setting.key);
    }
    return keys;
  }

  [[nodiscard]] std::optional<Value> value_field(const Setting& setting, bool is_whole) const {
    const Value& value = event_.change.value;
    const bool numeric = setting.kind == Kind::number || setting.kind == Kind::integer;
    if (is_whole && !setting.choices.empty())
      return choice_field(name("value"), setting, value, px(120));
    if (is_whole && setting.kind == Kind::vector) return vector(setting, value);
    if (is_whole && (numeric || setting.kind == Kind::stiffness))
      return number("value", setting, value, 80);
    if (is_whole && setting.kind == Kind::flag) {
      const bool on = value == Value(true);
      return toggle(name("value"), on) ? std::optional<Value>(!on) : std::nullopt;
    }
    const auto typed = text_field(name("value"), to_json(value), "a value", px(150));
    return typed ? std::optional(parse_json_or_word(*typed)) : std::nullopt;
  }

  void draw_change() {
    const std::string& path = event_.change.path;
    std::size_t dot = path.find('.');
    for (std::size_t i = dot; i != std::string::npos; i = path.find('.', i + 1)) {
      if (index_of(scene(), path.substr(0, i))) dot = i;
    }
    const std::string owner = path.substr(0, dot);
    const std::string key = path.substr(dot + 1);
    label_text("set", 36);
    if (const auto other = target_dropdown(EventKind::set, owner)) {
      edit = [other, this](Event& event) { event.change = default_change(scene(), *other); };
    }
    if (const auto other = dropdown("key", key, [&] { return keys_of(owner); })) {
      edit = [other, owner, this](Event& event) {
        event.change = default_change(scene(), owner, *other);
      };
    }
    label_text("to", 20);
    static const Setting unknown{.kind = Kind::items};
    const Setting* setting = &unknown;
    Notices().attempt([&] { setting = &setting_at(scene(), path); });  // `*.KEY` may reach nothing
    if (const auto entered = value_field(*setting, setting->key == key)) {
      edit = [entered](Event& event) { event.change.value = *entered; };
    }
    ImGui::SameLine();
    if (setting->kind != Kind::items) label_text(setting->unit, 30);
  }

  const Session& session_;
  std::size_t index_;
  Event event_;
};

}  // namespace

void draw_event_buttons(AppState& app) {
  Session& session = app.session;
  const auto add = [&](EventKind kind, std::string_view label, std::string_view help) {
    if (button({.label = label, .icon = icons::plus, .help = help})) {
      session.notices.attempt([&] { insert_event(session, kind); });
    }
    ImGui::SameLine(0, px(4));
  };
  add(EventKind::set, "Change", "At a time, give a setting a new value.");
  add(EventKind::cut, "Cut", "At a time, cut the selected link.");
  add(EventKind::blast, "Blast", "At a time, throw everything away from a point.");
  const std::vector<SceneObject>& objects = session.comparison.scene().objects;
  const auto fired =
      std::ranges::find_if(objects, [](const auto& each) { return each.type->fires; });
  if (fired != objects.end())
    add(EventKind::fire, "Shot", fmt::format("At a time, fire a {}.", fired->type->name));
}

void draw_events(AppState& app) {
  Session& session = app.session;
  const std::size_t count = session.comparison.scene().events.size();
  ImGui::BeginChild("events", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
  if (count == 0) footnote("Nothing is set to happen. Add an event with the buttons above.");
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(4, 4));
  std::function<void()> edit;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count));
  while (clipper.Step()) {
    for (std::size_t i = clipper.DisplayStart; static_cast<int>(i) < clipper.DisplayEnd; ++i) {
      const IdScope id(i);
      if (icon_button(icons::close, "Remove the event"))
        edit = [&session, i] { remove_event(session, i); };
      ImGui::SameLine();
      EventRow row(session, i);
      row.draw();
      ImGui::NewLine();
      if (!row.edit) continue;
      Event event = session.comparison.scene().events[i];
      if (session.notices.attempt([&] { row.edit(event); })) {
        edit = [&session, i, event] { replace_event(session, i, event); };
      }
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  if (edit) session.notices.attempt(edit);
}

}  // namespace taut::app
