#include "scene/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "io/embedded.hpp"
#include "io/errors.hpp"
#include "io/json.hpp"
#include "io/mesh/model.hpp"
#include "io/text.hpp"
#include "scene/checks.hpp"
#include "scene/model_defaults.hpp"
#include "scene/scene_file.hpp"

namespace taut {

std::span<const EmbeddedFile> preset_files();

namespace {

// Whether it has an object of a feature that was removed. A search costs far less than parsing.
bool needs_missing_type(const Preset& preset) {
  constexpr std::string_view key = R"("type": ")";
  for (std::string_view rest = preset.json; rest.find(key) != rest.npos;) {
    rest.remove_prefix(rest.find(key) + key.size());
    const std::string_view name = rest.substr(0, rest.find('"'));
    if (std::ranges::count(object_types(), name, &ObjectType::name) == 0) return true;
  }
  return false;
}

std::vector<Preset> read_gallery() {
  std::vector<Preset> all;
  const Value gallery = parse_json(find_embedded(preset_files(), "gallery.json"), "gallery.json");
  for (const auto& [topic, names] : gallery.map()) {
    for (const Value& name : names.list()) {
      all.push_back({.name = name.string(),
                     .topic = topic,
                     .json = find_embedded(preset_files(), name.string() + ".json")});
    }
  }
  std::erase_if(all, needs_missing_type);
  return all;
}

}  // namespace

std::span<const Preset> presets() {
  static const std::vector<Preset> all = read_gallery();
  return all;
}

Scene read_preset(const Preset& preset) {
  return read_scene(preset.json, preset.name);
}

Scene load_scene(const std::string& preset_or_path) {
  const auto preset = std::ranges::find(presets(), preset_or_path, &Preset::name);
  if (preset != presets().end()) return read_preset(*preset);

  std::error_code ignored;
  const bool bare_word = preset_or_path.find_first_of("./") == std::string::npos;
  if (bare_word && !std::filesystem::exists(preset_or_path, ignored)) {
    throw InputError(fmt::format("{}: there is no such preset or file; {}", preset_or_path,
                                 suggest(preset_or_path, names_of(presets(), &Preset::name))));
  }
  if (model_format_of(preset_or_path)) return scene_of_model(preset_or_path);
  return read_scene_file(preset_or_path);
}

}  // namespace taut
