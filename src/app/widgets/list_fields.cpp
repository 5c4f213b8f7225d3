#include "app/widgets/list_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"
#include "io/json.hpp"

namespace taut::app {
namespace {

// A new point goes on in the direction of the last two.
Value next_item(const Setting& setting, const Value::List& items, int particle) {
  if (setting.kind == Kind::loads) return Value::Map{{"particle", particle}, {"mass", 1}};
  if (items.empty()) return to_value(Vec3(0));
  const Vec3 last = to_vector(items.back());
  return to_value(last +
                  (items.size() > 1 ? last - to_vector(items[items.size() - 2]) : Vec3(1, 0, 0)));
}

std::optional<Value> edit_load(const std::string& name, const Setting& setting, const Value& load,
                               float width) {
  static const Setting particle{.key = "particle", .kind = Kind::integer, .slider = {-1, 100}};
  Setting mass = setting;
  mass.kind = Kind::number;
  const float field = std::floor((width - text_width("kg on") - px(8)) / 2);
  const auto typed_mass = number_field(name + " kg", mass, load.member("mass"), field);
  ImGui::SameLine();
  aligned_text("kg on", colors().muted);
  ImGui::SameLine();
  const auto typed_particle =
      number_field(name + " particle", particle, load.member("particle"), field);
  tooltip("The particle's number, from 0; or from the end, where -1 is the last.");
  if (typed_mass) return load.with("mass", *typed_mass);
  return typed_particle ? std::optional(load.with("particle", *typed_particle)) : std::nullopt;
}

}  // namespace

bool has_rows(const Setting& setting, const Value& list) {
  constexpr std::size_t max_rows = 16;
  return (setting.kind == Kind::loads || setting.kind == Kind::points) &&
         list.list().size() <= max_rows;
}

std::optional<Value> edit_rows(const std::string& name, const Setting& setting, const Value& list,
                               int particle) {
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, px(4, 2));
  Value::List items = list.list();
  bool edited =
      icon_button(icons::plus, setting.kind == Kind::loads ? "Add a load" : "Add a point");
  probe_item(name + " add");
  if (edited) items.push_back(next_item(setting, items, particle));
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string row = fmt::format("{}.{}", name, i);
    const IdScope id(row);
    const float width = ImGui::GetContentRegionAvail().x - px(32);
    const std::optional<Value> item = setting.kind == Kind::loads
                                          ? edit_load(row, setting, items[i], width)
                                          : vector_field(row, setting, items[i], width);
    if (item) items[i] = *item;
    align_right(px(28));
    const bool removed = icon_button(icons::close, "Remove");
    probe_item(row + " remove");
    if (removed) items.erase(items.begin() + static_cast<std::ptrdiff_t>(i));
    edited = edited || item || removed;
  }
  return edited ? std::optional<Value>(std::move(items)) : std::nullopt;
}

std::optional<Value> edit_particles(const std::string& name, const Value& list,
                                    std::string_view unset, std::optional<int> particle,
                                    float width) {
  std::string numbers;
  for (const Value& each : list.list()) numbers += (numbers.empty() ? "" : ", ") + to_json(each);
  if (const auto typed = text_field(name, numbers, unset, width - (particle ? px(30) : 0))) {
    if (typed->empty()) return Value();
    return parse_json_or_word(typed->starts_with('[') ? *typed : fmt::format("[{}]", *typed));
  }
  if (!particle) return std::nullopt;
  Value::List items = list.list();
  const bool listed = std::erase(items, Value(*particle)) > 0;
  if (!listed) items.emplace_back(*particle);
  ImGui::SameLine(0, px(2));
  const bool clicked =
      icon_button(listed ? icons::close : icons::plus,
                  fmt::format("{} particle {}", listed ? "Remove" : "Add", *particle));
  probe_item(name + " toggle");
  return clicked ? std::optional<Value>(std::move(items)) : std::nullopt;
}

}  // namespace taut::app
