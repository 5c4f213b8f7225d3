#include "scene/file_names.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "scene/prints.hpp"
#include "scene/shelf.hpp"

namespace taut {
namespace fs = std::filesystem;
namespace {

constexpr std::array<std::string_view, 2> file_keys = {"file", "texture"};

class Renamer {
 public:
  Renamer(const Shelf& shelf, const fs::path& destination) : shelf_(shelf) {
    std::error_code ignored;
    if (destination.empty()) return;
    folder_ = fs::weakly_canonical(fs::absolute(destination, ignored).parent_path(), ignored);
  }

  [[nodiscard]] Value renamed(const Value& name) const {
    if (!name.is_text() || is_no_texture(name.text()) || name.text().starts_with(built_in_prefix)) {
      return name;
    }
    const fs::path path = shelf_.locate(name.text());
    const auto top = [](const fs::path& full) {
      const fs::path below_root = full.relative_path();
      return below_root.empty() ? below_root : *below_root.begin();
    };
    if (folder_.empty() || top(folder_) != top(path)) return path.string();
    return path.lexically_relative(folder_).string();
  }

  void rename_in(Change& change) const {
    const std::string_view key = std::string_view(change.path).substr(change.path.rfind('.') + 1);
    const auto is_key = [&](std::string_view each) { return equal_ignoring_case(key, each); };
    if (std::ranges::any_of(file_keys, is_key)) change.value = renamed(change.value);
  }

 private:
  const Shelf& shelf_;
  fs::path folder_;
};

}  // namespace

Scene with_files_seen_from(Scene scene, const fs::path& destination) {
  const Renamer renamer(*scene.shelf, destination);
  for (SceneObject& object : scene.objects) {
    for (const std::string_view key : file_keys) {
      const Value name = object.settings.given().member(key);
      if (!name.is_null()) object.settings.set(key, renamer.renamed(name));
    }
  }
  for (Event& event : scene.events) renamer.rename_in(event.change);
  for (PaneSpec& pane : scene.compare) {
    for (Change& change : pane.changes) renamer.rename_in(change);
  }
  for (std::shared_ptr<const Progress>& progress : scene.progress) {
    if (progress->event_changes.empty()) continue;
    Progress amended = *progress;
    for (Change& change : amended.event_changes) renamer.rename_in(change);
    progress = std::make_shared<const Progress>(std::move(amended));
  }
  return scene;
}

}  // namespace taut
