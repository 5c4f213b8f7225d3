#include "cli/scene_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "lab/variants.hpp"
#include "lab/variation.hpp"
#include "scene/build.hpp"
#include "scene/fault.hpp"
#include "scene/paths.hpp"
#include "scene/presets.hpp"

namespace taut {

namespace {

// From `PATH=VALUE,PATH=VALUE`, among which may be `label=TEXT`.
PaneSpec parse_pane(std::string_view text, Scene trial) {
  PaneSpec spec;
  for (const std::string_view item : split_list(text)) {
    if (item.empty()) continue;
    const Change change = parse_change(item);
    if (change.path == "label") {
      spec.label = change.value.is_text() ? change.value.text() : item.substr(item.find('=') + 1);
    } else {
      change_scene(trial, change);
      spec = with_change(spec, change);
    }
  }
  return spec;
}

void replace_panes(Scene& scene, const SceneOptions& options) {
  if (options.panes.size() > max_panes) {
    throw InputError(fmt::format("--pane: a comparison has at most {} panes", max_panes));
  }
  scene.compare.clear();
  if (options.compare) scene.compare = default_panes(build_world(scene));
  if (options.panes.size() == 1) scene.compare.emplace_back();  // the scene as it is
  try {
    for (const std::string& text : options.panes) scene.compare.push_back(parse_pane(text, scene));
  } catch (const Fault& fault) {
    throw InputError(fmt::format("{}: --pane {}", scene.source, fault.what()));
  }
  if (scene.progress.size() > 1) scene.progress.resize(1);
}

}  // namespace

Scene open_scene(const SceneOptions& options) {
  if (options.name.empty()) throw InputError("the scene's name is empty");
  Scene scene = load_scene(options.name);
  std::vector<std::string> paths;
  try {
    for (const std::string& assignment : options.changes) {
      const Change change = parse_change(assignment);
      change_scene(scene, change);
      paths.push_back(change.path);
    }
  } catch (const Fault& fault) {
    throw InputError(fmt::format("{}: --set {}", scene.source, fault.what()));
  }
  if (options.compare || !options.panes.empty()) replace_panes(scene, options);

  for (const std::string& path : paths) {
    const auto has_its_own = [&](const PaneSpec& spec) { return spec_overrides(spec, path); };
    if (!scene.compare.empty() && std::ranges::all_of(scene.compare, has_its_own)) {
      tell(fmt::format("--set {} has no effect: every pane has its own value; see --pane", path));
    }
  }
  return scene;
}

}  // namespace taut
