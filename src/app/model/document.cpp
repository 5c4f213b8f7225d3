#include "app/model/document.hpp"

#include <algorithm>
#include <utility>

#include "app/model/file_browser.hpp"
#include "app/model/preferences.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "render/view.hpp"
#include "scene/scene_file.hpp"

namespace taut::app {
namespace {

namespace fs = std::filesystem;

bool same_object(const SceneObject& a, const SceneObject& b) {
  return a.type == b.type && a.name == b.name && same_values(a.settings, b.settings);
}

bool is_content_key(std::string_view view_key) {
  return !is_camera_key(view_key) && view_key != "follow" && view_key != "theme";
}

std::string serialised_events(const Scene& scene) {
  return write_scene({.events = scene.events});
}

fs::path source_file(const Scene& scene) {
  std::error_code ignored;
  const bool is_json = has_extension(scene.source, std::vector<std::string>{".json", ".jsonc"});
  return is_json && fs::is_regular_file(scene.source, ignored) ? scene.source : "";
}

}  // namespace

// Resetting a slider stores the default explicitly, which is not a change.
bool same_values(const Settings& a, const Settings& b, bool (*counts)(std::string_view key)) {
  return a.given() == b.given() ||
         std::ranges::all_of(a.declarations(), [&](const Setting& setting) {
           return (counts != nullptr && !counts(setting.key)) ||
                  a.value(setting.key) == b.value(setting.key);
         });
}

bool same_content(const Scene& a, const Scene& b) {
  return a.title == b.title && a.about == b.about && a.compare == b.compare && a.plots == b.plots &&
         same_values(a.world, b.world) && same_values(a.view, b.view, is_content_key) &&
         std::ranges::equal(a.objects, b.objects, same_object) &&
         serialised_events(a) == serialised_events(b);
}

Document::Document(const Scene& scene) : Document(scene, source_file(scene)) {}

Document::Document(Scene scene, const fs::path& file) : saved_(std::move(scene)) {
  if (file.empty()) return;
  file_ = (working_folder() / file).lexically_normal();
  reported_ = last_seen_ = stamp();
  try {
    if (reported_) digest_ = std::hash<std::string>()(read_file(file_, max_scene_bytes));
  } catch (const InputError&) {
    digest_ = 0;  // so whatever is there later counts as another program's
  }
}

Document Document::recovered(Scene scene, const fs::path& file, std::size_t digest) {
  Document document(std::move(scene), file);
  document.digest_ = digest;
  document.recovered_ = true;
  return document;
}

bool Document::is_modified(const Scene& current) const {
  const bool file_is_gone = !file_.empty() && !reported_;
  return recovered_ || file_is_gone || !same_content(saved_, current);
}

bool Document::matches_digest(std::string_view bytes) const {
  return std::hash<std::string_view>()(bytes) == digest_;
}

std::optional<Document::Stamp> Document::stamp() const {
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(file_, failure);
  if (failure) return std::nullopt;
  return Stamp{.written = fs::last_write_time(file_, failure), .size = size};
}

bool Document::file_has_changed() {
  if (file_.empty()) return false;
  const std::optional<Stamp> current = stamp();
  if (current != std::exchange(last_seen_, current)) return false;
  return current != std::exchange(reported_, current) && current.has_value();
}

}  // namespace taut::app
