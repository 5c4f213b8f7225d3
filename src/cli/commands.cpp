#include "cli/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/app.hpp"
#include "cli/console.hpp"
#include "io/json.hpp"
#include "io/mesh/model.hpp"
#include "lab/comparison.hpp"
#include "lab/variants.hpp"
#include "scene/build.hpp"
#include "scene/checks.hpp"
#include "scene/objects/mesh.hpp"
#include "scene/presets.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

// From `PATH=VALUE,PATH=VALUE`, among which may be `label=TEXT`.
PaneSpec parse_pane(std::string_view text, Scene scratch) {
  PaneSpec spec;
  for (const std::string_view item : split_list(text)) {
    if (item.empty()) continue;
    const Change change = parse_change(item);
    if (change.path == "label") {
      spec.label =
          change.value.is_string() ? change.value.string() : item.substr(item.find('=') + 1);
    } else {
      change_scene(scratch, change);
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
  with_error_prefix<SceneError>(scene.source + ": --pane ", [&] {
    for (const std::string& text : options.panes) scene.compare.push_back(parse_pane(text, scene));
  });
  if (scene.saved_states.size() > 1) scene.saved_states.resize(1);
}

}  // namespace

Scene open_scene(const SceneOptions& options) {
  if (options.name.empty()) throw InputError("the scene's name is empty");
  Scene scene = load_scene(options.name);
  std::vector<std::string> paths;
  with_error_prefix<SceneError>(scene.source + ": --set ", [&] {
    for (const std::string& assignment : options.changes) {
      const Change change = parse_change(assignment);
      change_scene(scene, change);
      paths.push_back(change.path);
    }
  });
  if (options.compare || !options.panes.empty()) replace_panes(scene, options);

  for (const std::string& path : paths) {
    const auto overrides_path = [&](const PaneSpec& spec) { return spec_overrides(spec, path); };
    if (!scene.compare.empty() && std::ranges::all_of(scene.compare, overrides_path)) {
      print_message(
          fmt::format("--set {} has no effect: every pane has its own value; see --pane", path));
    }
  }
  return scene;
}

int execute(const WindowCommand& command) {
  SceneOptions scene = command.scene;
  if (scene.name.empty()) scene.name = presets().front().name;
  const Execution execution(command.limits);
  Scene opened = open_scene(scene);
  const auto interrupts = std::make_shared<const Interrupts>();
  const int status = run_window(std::move(opened), command.present,
                                [interrupts] { return interrupts->received(); });
  interrupts->check();
  return status;
}

std::string preset_list() {
  std::size_t name_width = 0;
  std::size_t topic_width = 0;
  for (const Preset& preset : presets()) {
    name_width = std::max(name_width, preset.name.size());
    topic_width = std::max(topic_width, preset.topic.size());
  }
  std::string lines;
  for (const Preset& preset : presets()) {
    lines +=
        fmt::format("{:<{}}  {:<{}}  {}{}\n", preset.name, name_width, preset.topic, topic_width,
                    read_preset(preset).title, preset.needs_gpu() ? " [gpu]" : "");
  }
  return lines;
}

// Some errors show only on building, so it builds every pane.
int execute_check(const SceneOptions& options) {
  const Comparison comparison(open_scene(options), zero_memory_budget);
  const Topology& topology = *comparison.pane(0).world().topology;
  print(fmt::format("{}: valid; {}, {}, {}\n", comparison.scene().source,
                    pluralize(topology.objects.size(), "object", "objects"),
                    pluralize(topology.particles.size(), "particle", "particles"),
                    pluralize(topology.links.size(), "link", "links")));
  for (const SceneObject& object : comparison.scene().objects) {
    if (object.type != &mesh_type()) continue;
    print(fmt::format("  {}: {}\n", object.name, object.settings.text("file")));
    for (const std::string& line : describe_mesh(object.settings, *comparison.scene().assets)) {
      print(fmt::format("    {}\n", line));
    }
  }
  return exit_success;
}

}  // namespace taut
