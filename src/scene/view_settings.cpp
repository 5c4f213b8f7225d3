#include "scene/view_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/checks.hpp"
#include "scene/hooks.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

constexpr std::size_t max_items = 16;  // more would not fit on any screen

bool optional_flag(const Value& flag) {
  return !flag.is_null() && checked_flag(flag);
}

std::optional<Range> optional_range(const Value& range) {
  if (range.is_null()) return std::nullopt;
  const Value::List ends = checked_setting({.kind = Kind::range}, range).list();
  if (ends[0] == ends[1]) reject(range, "[low, high], with low below high");
  return Range{ends[0].number(), ends[1].number()};
}

KeySlider read_slider(const Value& item) {
  if (item.is_string()) return {.path = item.string()};
  return {.path = read_member(item, "set", checked_text),
          .label = read_member(item, "label", optional_text),
          .range = read_member(item, "range", optional_range),
          .restarts = read_member(item, "restart", optional_flag)};
}

KeyReadout read_readout(const Value& item) {
  if (item.is_string()) return {.path = item.string()};
  return {.path = read_member(item, "measure", checked_text),
          .label = read_member(item, "label", optional_text),
          .period = read_member(item, "period", optional_flag)};
}

Value checked_slider(const Value& item) {
  if (item.is_string()) return item;
  if (!item.is_map()) reject(item, R"(a path such as "world.gravity", or {"set": PATH, …})");
  Value slider = checked_map(item, {"set", "label", "range", "restart"});
  read_slider(slider);
  return slider;
}

Value checked_readout(const Value& item) {
  if (item.is_string()) return item;
  if (!item.is_map()) reject(item, R"(a path such as "world.energy", or {"measure": PATH, …})");
  Value readout = checked_map(item, {"measure", "label", "period"});
  read_readout(readout);
  return readout;
}

void check_slider(const Scene& scene, const KeySlider& slider, const Value& location) {
  // `*.radius` matches nothing once every sphere has been made a box, yet the scene is valid.
  const auto declares = [&](const SceneObject& object) {
    return object.settings.find(std::string_view(slider.path).substr(2)) != nullptr;
  };
  if (slider.path.starts_with("*.") && !slider.range &&
      std::ranges::any_of(scene.objects, declares)) {
    return;
  }
  const Range valid =
      reported_at("", location, [&] { return setting_at(scene, slider.path).valid; });
  if (slider.range && (slider.range->low < valid.low || slider.range->high > valid.high)) {
    throw SceneError("range", location,
                     fmt::format("must lie within {:g} to {:g}, as {} does", valid.low, valid.high,
                                 slider.path));
  }
}

std::vector<Setting> presentation_settings() {
  return {{.key = "sliders",
           .kind = Kind::items,
           .unset = "stiffness and gravity",
           .checked_item = checked_slider,
           .item_form = R"(paths or `{"set": PATH, "label", "range": [low, high], "restart"}`)",
           .help = "The key sliders: the only settings that a presentation shows."},
          {.key = "readouts",
           .kind = Kind::items,
           .unset = "none",
           .checked_item = checked_readout,
           .item_form = R"(paths or `{"measure": PATH, "label", "period"}`)",
           .help = "The measures that a presentation shows as large numbers."}};
}

Setting factor(std::string_view key, std::string_view help) {
  return numeric_setting(key, 1, number_in(0.05, 20, "×"), log_slider(0.25, 4), help);
}

// The enums of render/view.hpp follow the order of the choices.
std::vector<Setting> appearance_settings() {
  return {
      choice_setting("theme", {"dark", "light", "paper"},
                     "The colours of the scene. Paper is black points and red lines on white."),
      flag_setting("points", true, "Draw the particles. Pins are always marked."),
      flag_setting("lines", true, "Draw the links."),
      flag_setting("surfaces", true, "Draw the triangles, and fill the rings."),
      flag_setting("skin", true, "Draw a ragdoll's skin and a car's bodywork."),
      flag_setting("skeleton", false,
                   "Draw the bodies and joints under them, and let them show through."),
      flag_setting("joints", true, "Mark the joints and ties."),
      flag_setting("shadows", true, "Cast shadows on planes and surfaces."),
      flag_setting("grid", true, "Draw a metre grid on planes, and behind the flat view."),
      flag_setting("wind", true, "Draw streaks that drift with the wind."),
      flag_setting("pressure_arrows", false, "Draw the gas's pressure forces as red arrows."),
      flag_setting("velocity_arrows", false,
                   "Draw the velocities of particles and bodies as arrows."),
      flag_setting("energy_bars", false, "Show how the energy is shared among its kinds."),
      numeric_setting("force_scale", Unset{"follows the scene"}, number_in(1e-9, 1e15, "N"),
                      log_slider(0.1, 1e4),
                      "The force that an arrow of full length stands for, in free-body diagrams."),
      numeric_setting("trails", 0, number_in(0, 600, "s"), linear_slider(0, 20),
                      "How long a trail follows each load, free end and body; 0 for none."),
      factor("point_size", "Scales the drawn particles."),
      factor("line_width", "Scales the drawn links."),
      choice_setting("color", {"object", "strain", "tension", "speed", "stress", "pressure"},
                     "What the colours show. Stress is the von Mises stress of solids and rods, "
                     "and pressure that of water."),
      choice_setting("palette", {"safe", "green-red"},
                     "The colours of a quantity. Safe suits colour-blind readers."),
      numeric_setting("color_min", Unset{"follows the scene"}, any_number(),
                      linear_slider(-100, 100),
                      "The low end of the legend, in its unit: %, N, m/s or kPa."),
      numeric_setting("color_max", Unset{"follows the scene"}, any_number(), linear_slider(0, 100),
                      "The high end of the legend, in its unit: %, N, m/s or kPa."),
  };
}

std::vector<Setting> feature_settings() {
  std::vector<Setting> settings;
  for (const SceneHooks& hooks : scene_hooks())
    settings.insert(settings.end(), hooks.view_settings.begin(), hooks.view_settings.end());
  return settings;
}

std::vector<Setting> camera_settings() {
  return {
      choice_setting(
          "projection", {"auto", "perspective", "flat"},
          "Flat looks straight at the xy plane. Auto picks it for a scene that lies in one."),
      numeric_setting("target", Unset{"the middle of the scene"}, any_vector("m"),
                      linear_slider(-10, 10), "The point that the camera looks at and orbits."),
      name_setting(
          "follow",
          "An object to keep in the middle. The camera turns with a car: yaw -90 is behind it.",
          "the camera stays put"),
      numeric_setting("yaw", 25, number_in(-360, 360, "°"), linear_slider(-180, 180),
                      "The camera's angle around the target: 0 is toward +z, 90 toward +x."),
      numeric_setting("pitch", 18, number_in(-89, 89, "°"), linear_slider(-89, 89),
                      "The camera's angle above the target."),
      numeric_setting(
          "distance", Unset{"far enough to see the whole scene"}, number_in(1e-3, 1e9, "m"),
          log_slider(0.1, 1000),
          "From the camera to the target, where the view is 0.6 times as high as this."),
      numeric_setting(
          "aspect", 1, number_in(0.01, 100), log_slider(0.25, 4),
          "Width over height of what must stay in view. A narrower pane zooms out to fit it."),
  };
}

}  // namespace

std::vector<KeySlider> key_sliders(const Settings& view) {
  return read_items(view.value("sliders"), read_slider);
}

std::vector<KeyReadout> key_readouts(const Settings& view) {
  return read_items(view.value("readouts"), read_readout);
}

void update_view_paths(Settings& view, const std::function<bool(std::string& path)>& update) {
  for (const auto& [key, member] : {std::pair{"sliders", "set"}, {"readouts", "measure"}}) {
    Value::List items;
    for (const Value& item : view.value(key).list()) {
      std::string path = (item.is_string() ? item : item.member(member)).string();
      if (!update(path)) continue;
      items.push_back(item.is_string() ? Value(path).at_line(item.line())
                                       : item.with(member, path));
    }
    if (items != view.value(key).list()) view.set(key, items.empty() ? Value() : Value(items));
  }
}

void check_key_sliders(const Scene& scene, const Settings& view) {
  for (const char* key : {"sliders", "readouts"}) {
    if (view.value(key).list().size() <= max_items) continue;
    throw SceneError(key, view.value(key), fmt::format("has more than the limit of {}", max_items))
        .nested_in("view");
  }
  under_key("view.sliders", 0, [&] {
    for_each_item(view.value("sliders"),
                  [&](const Value& item) { check_slider(scene, read_slider(item), item); });
  });
}

std::span<const Setting> view_settings() {
  static const std::vector<Setting> settings = all_live(join_settings(
      {appearance_settings(), feature_settings(), camera_settings(), presentation_settings()}));
  return settings;
}

}  // namespace taut
