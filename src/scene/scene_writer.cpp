#include <algorithm>

#include "io/json.hpp"
#include "io/text.hpp"
#include "scene/asset_cache.hpp"
#include "scene/scene_file.hpp"
#include "scene/textures.hpp"

namespace taut {
namespace fs = std::filesystem;
namespace {

constexpr std::array<std::string_view, 2> file_keys = {"file", "texture"};

// The name of a file, from `folder`; absolute if that is empty, or they have no folder in common.
std::string rebased(const fs::path& path, const fs::path& folder) {
  const auto top_folder = [](const fs::path& full) {
    const fs::path below_root = full.relative_path();
    return below_root.empty() ? below_root : *below_root.begin();
  };
  if (folder.empty() || folder.root_name() != path.root_name() ||
      top_folder(folder) != top_folder(path))
    return path.string();
  return path.lexically_relative(folder).generic_string();
}

// Rewrites every `file` and `texture` that names a file of the user's.
void rename_files(Scene& scene, const FileRenamer& rename) {
  const auto renamed = [&](const Value& name) {
    const bool is_file = name.is_string() && !is_no_texture(name.string()) &&
                         !name.string().starts_with(built_in_prefix);
    return is_file ? Value(rename(name.string())) : name;
  };
  const auto rebase = [&](Change& change) {
    const std::string_view key = std::string_view(change.path).substr(change.path.rfind('.') + 1);
    const auto is_key = [&](std::string_view each) { return equal_ignoring_case(key, each); };
    if (std::ranges::any_of(file_keys, is_key)) change.value = renamed(change.value);
  };
  for (SceneObject& object : scene.objects) {
    for (const std::string_view key : file_keys) {
      const Value name = object.settings.given().member(key);
      if (!name.is_null()) object.settings.set(key, renamed(name));
    }
  }
  for (Event& event : scene.events) rebase(event.change);
  for (PaneSpec& pane : scene.compare) std::ranges::for_each(pane.changes, rebase);
  for (std::shared_ptr<const SavedState>& saved_state : scene.saved_states) {
    if (saved_state->event_changes.empty()) continue;
    SavedState amended = *saved_state;
    std::ranges::for_each(amended.event_changes, rebase);
    saved_state = std::make_shared<const SavedState>(std::move(amended));
  }
}

// Leaves out what is empty, as someone writing by hand would.
void add(Value::Map& map, std::string key, Value value) {
  const bool empty = (value.is_string() && value.string().empty()) ||
                     (value.is_list() && value.list().empty()) ||
                     (value.is_map() && value.map().empty());
  if (!empty) map.emplace_back(std::move(key), std::move(value));
}

Value write_object(const SceneObject& object) {
  Value::Map map{{"type", std::string(object.type->name)}, {"name", object.name}};
  const Value::Map given = as_written(object.settings);
  map.insert(map.end(), given.begin(), given.end());
  return map;
}

Value write_event(const Event& event) {
  if (const std::optional<Blast>& blast = event.blast) {
    return Value::Map{{"at", event.at}, {"blast", to_value(blast->point)}, {"speed", blast->speed}};
  }
  if (const std::optional<Cut>& cut = event.cut) {
    return Value::Map{{"at", event.at}, {"cut", cut->object}, {"link", cut->link}};
  }
  if (event.fire) return Value::Map{{"at", event.at}, {"fire", event.fire->object}};
  return Value::Map{{"at", event.at}, {"set", event.change.path}, {"value", event.change.value}};
}

Value write_pane(const PaneSpec& pane) {
  Value::Map map;
  add(map, "label", pane.label);
  add(map, "set", write_changes(pane.changes));
  return map;
}

Value write_plot(const PlotSpec& plot) {
  Value::Map map{{"measures", Value::List(plot.measures.begin(), plot.measures.end())}};
  add(map, "against", plot.against);
  add(map, "theory", write_items(plot.theory, [](const PlotSpec::Theory& line) {
        return Value(Value::Map{{"label", line.label}, {"value", line.value}});
      }));
  return map;
}

}  // namespace

std::string write_scene(Scene scene, const std::filesystem::path& file) {
  std::error_code ignored;
  fs::path folder;
  if (!file.empty())
    folder = fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
  const std::shared_ptr<const AssetCache> assets = scene.assets;
  return write_scene_renaming(std::move(scene), [&](const std::string& name) {
    return rebased(assets->resolve(name), folder);
  });
}

std::string write_scene_renaming(Scene scene, const FileRenamer& rename) {
  rename_files(scene, rename);
  Value::Map root{{"format", scene_format}};
  add(root, "title", scene.title);
  add(root, "about", scene.about);
  add(root, "world", as_written(scene.world));
  add(root, "view", as_written(scene.view));
  root.emplace_back("objects", write_items(scene.objects, write_object));
  add(root, "events", write_items(scene.events, write_event));
  add(root, "compare", write_items(scene.compare, write_pane));
  add(root, "plots", write_items(scene.plots, write_plot));
  add(root, "state", write_items(scene.saved_states, [](const auto& saved_state) {
        return write_saved_state(*saved_state);
      }));
  return to_pretty_json(root);
}

}  // namespace taut
