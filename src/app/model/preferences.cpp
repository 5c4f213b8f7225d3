#include "app/model/preferences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "app/model/app_state.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json.hpp"

namespace taut::app {
namespace {

namespace fs = std::filesystem;

// A presentation has sizes and panels of its own, and keeps the usual ones for afterwards.
Value preferences_of(const AppState& app) {
  const PanelState& panel_state =
      app.presentation ? app.presentation->panel_state : app.panel_state;
  return Value::Map{{"dark", app.session.dark()},
                    {"text_size", double{app.presentation ? app.presentation->zoom : app.zoom}},
                    {"scenes_panel", panel_state.library},
                    {"settings_panel", panel_state.controls},
                    {"drawer_height", std::round(panel_state.drawer_height)}};
}

// Members that `defaults` has must be of the same type. Others may be a later release's.
Value read_preferences(const fs::path& file, const Value& defaults) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return Value::Map{};
  Value stored = parse_json(read_file(file, 1 << 20), file.string());
  if (!stored.is_map()) throw InputError(fmt::format("{}: must be a JSON object", file.string()));
  for (const auto& [key, example] : defaults.map()) {
    const Value& value = stored.member(key);
    if (value.is_null() || (example.is_bool() ? value.is_bool() : value.is_number())) continue;
    throw InputError(fmt::format("{}:{}: {}: must be {}", file.string(), value.line(), key,
                                 example.is_bool() ? "true or false" : "a number"));
  }
  return stored;
}

void apply_preferences(AppState& app, Value merged, const Value& stored) {
  for (const auto& [key, value] : stored.map()) {
    if (!value.is_null()) merged = merged.with(key, value);
  }
  const bool scene_has_theme =
      !app.session.comparison.scene().view.given().member("theme").is_null();
  if (!merged.member("dark").boolean() && !scene_has_theme) app.session.set_dark(false);
  app.zoom = static_cast<float>(std::clamp<double>(merged.member("text_size").number(),
                                                   AppState::min_zoom, AppState::max_zoom));
  app.panel_state.library = merged.member("scenes_panel").boolean();
  app.panel_state.controls = merged.member("settings_panel").boolean();
  app.panel_state.drawer_height = merged.member("drawer_height").number();  // the layout bounds it
}

}  // namespace

Preferences::Preferences(const fs::path& folder, AppState& app)
    : file_(folder / "preferences.json") {
  try {
    const Value defaults = preferences_of(app);
    apply_preferences(app, defaults, read_preferences(file_, defaults));
  } catch (const InputError& error) {
    app.session.notices.show_error(fmt::format("Your preferences are ignored. {}", error.what()));
  }
  last_saved_ = preferences_of(app);
}

void Preferences::save(AppState& app) {
  const Value before = std::exchange(last_saved_, preferences_of(app));
  if (before == last_saved_) return;
  std::error_code ignored;
  Value stored;
  try {
    stored = read_preferences(file_, last_saved_);
  } catch (const InputError&) {
    fs::rename(file_, fs::path(file_) += ".damaged", ignored);
  }
  for (const auto& [key, value] : last_saved_.map()) {
    if (value != before.member(key)) stored = stored.with(key, value);
  }
  try {
    fs::create_directories(file_.parent_path(), ignored);
    write_file(file_, to_pretty_json(stored));
  } catch (const SystemError& error) {
    if (std::exchange(has_warned_, true)) return;
    app.session.notices.show_error(
        fmt::format("Your preferences will be forgotten. {}", error.what()));
  }
}

}  // namespace taut::app
