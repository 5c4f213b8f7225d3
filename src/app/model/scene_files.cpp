#include "app/model/scene_files.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "app/model/add_objects.hpp"
#include "app/model/app_state.hpp"
#include "app/model/file_browser.hpp"
#include "app/model/mesh_import.hpp"
#include "app/model/preferences.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "lab/tables.hpp"
#include "platform/host.hpp"
#include "scene/build.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/view_settings.hpp"

namespace taut::app {
namespace {

namespace fs = std::filesystem;

void save_to(AppState& app, const fs::path& path, const Callback& next) {
  save_scene(app.session, path, app.saves_state);
  app.document = Document(app.session.without_shots(), path);
  if (next) app.session.notices.attempt([&] { next(app); });
}

// What writing over the scene's own file would destroy; empty if nothing.
std::string overwrite_warning(const Document& document) {
  std::error_code ignored;
  if (!fs::exists(document.file(), ignored)) return "";
  const std::string bytes = read_file(document.file(), max_scene_bytes);
  if (!document.matches_digest(bytes)) return "Another program has changed it since it was opened.";
  return has_comments(bytes) ? "It has comments, which saving does not keep." : "";
}

// Keeps the camera and the pause, for a user who is editing the file in another program.
void reopen(AppState& app) {
  Session& session = app.session;
  Scene scene = read_scene_file(app.document.file());
  const bool keeps_camera = same_values(scene.view, app.document.saved().view, is_camera_key);
  const Camera camera = session.camera;
  const bool paused = session.playback.paused();
  app.open(std::move(scene));
  if (keeps_camera) session.camera = camera;
  if (paused) session.playback.pause();
  session.notices.show_info(fmt::format("Reloaded {}", document_name(app)));
}

// Like replace_scene(), for any file that read_scene_file() can read.
void open_scene_file(AppState& app, const fs::path& path) {
  if (has_unsaved_changes(app)) build_world(read_scene_file(path));  // refused before any question
  // It is read again, since the answer may be to save to this very file.
  confirm_unsaved_then(app, [path](AppState& state) { state.open(read_scene_file(path)); });
}

bool same_object(const SceneObject& a, const SceneObject& b) {
  return a.type == b.type && a.name == b.name && same_values(a.settings, b.settings);
}

bool is_content_key(std::string_view view_key) {
  return !is_camera_key(view_key) && view_key != "follow" && view_key != "theme";
}

std::string serialised_events(const Scene& scene) {
  return write_scene({.events = scene.events});
}

// Whether `b` is `a` with nothing changed but sliders, switches, pins, panes and the choice of what
// is plotted.
bool is_only_tuned(const Scene& a, const Scene& b) {
  const std::vector<KeySlider> sliders = key_sliders(a.view);
  const auto same_design = [&](const SceneObject& one, const SceneObject& other) {
    const auto is_tuning = [&](const Setting& setting) {
      if (one.settings.value(setting.key) == other.settings.value(setting.key)) return true;
      if (setting.kind == Kind::text || setting.kind == Kind::points) return false;
      return setting.live || setting.kind <= Kind::stiffness ||
             std::ranges::any_of(sliders, [&](const KeySlider& slider) {
               return slider.path.starts_with(fmt::format("{}.{}", one.name, setting.key));
             });
    };
    return one.type == other.type && one.name == other.name &&
           (one.settings.given() == other.settings.given() ||
            std::ranges::all_of(one.type->settings, is_tuning));
  };
  const auto is_key_list = [](std::string_view key) {
    return key == "sliders" || key == "readouts";
  };
  const auto has_no_new_theory = [&](const PlotSpec& plot) {
    return plot.theory.empty() || std::ranges::count(a.plots, plot.theory, &PlotSpec::theory) > 0;
  };
  return a.title == b.title && a.about == b.about && a.events == b.events &&
         std::ranges::all_of(b.plots, has_no_new_theory) &&
         same_values(a.view, b.view, is_key_list) &&
         std::ranges::equal(a.objects, b.objects, same_design);
}

fs::path source_file(const Scene& scene) {
  std::error_code ignored;
  const bool is_json = has_extension(scene.source, std::vector<std::string>{".json", ".jsonc"});
  return is_json && fs::is_regular_file(scene.source, ignored) ? scene.source : "";
}

}  // namespace

std::string document_name(const AppState& app) {
  const fs::path& file = app.document.file();
  const std::string name = file.empty() ? app.session.title() : file.filename().string();
  return name.empty() ? "Untitled" : name;
}

bool has_unsaved_changes(const AppState& app) {
  return app.document.is_modified(app.session.without_shots());
}

void confirm_unsaved_then(AppState& app, const Callback& callback) {
  if (!has_unsaved_changes(app)) {
    callback(app);
    return;
  }
  const Callback save = [callback](AppState& state) { save_document(state, callback); };
  app.question = Question{.title = fmt::format("Save the changes to “{}”?", document_name(app)),
                          .text = "They will be lost if you do not.",
                          .answers = {{"Don't save", callback}, {"Cancel", {}}, {"Save", save}}};
}

void replace_scene(AppState& app, Scene scene) {
  confirm_unsaved_then(app, [opened = std::move(scene)](AppState& state) { state.open(opened); });
}

void choose_file_to_open(AppState& app) {
  std::vector<std::string> extensions = mesh_extensions();
  extensions.insert(extensions.begin(), {".json", ".jsonc", ".png"});
  app.choose_file({.title = "Open", .extensions = extensions, .on_chosen = open_file});
}

void reload_scene(AppState& app) {
  const fs::path& file = app.document.file();
  const std::string bytes = read_file(file, max_scene_bytes);
  if (app.document.matches_digest(bytes)) return;
  if (!has_unsaved_changes(app)) {
    reopen(app);
    return;
  }
  build_world(read_scene(bytes, file.string()));  // a broken file is not worth a question
  app.question = Question{.title = fmt::format("{} has changed on disk", document_name(app)),
                          .text = "Reloading it drops the changes that you have made here.",
                          .answers = {{"Reload", reopen}, {"Keep mine", {}}}};
}

void save_document(AppState& app, const Callback& next) {
  const fs::path file = app.document.file();
  const Callback save_as = [next](AppState& state) { save_scene_as(state, next); };
  const Callback overwrite = [file, next](AppState& state) { save_to(state, file, next); };
  if (file.empty()) {
    save_as(app);
  } else if (std::string warning = overwrite_warning(app.document); !warning.empty()) {
    app.question =
        Question{.title = fmt::format("Replace {}?", document_name(app)),
                 .text = std::move(warning),
                 .answers = {{"Replace", overwrite}, {"Cancel", {}}, {"Save as…", save_as}}};
  } else {
    overwrite(app);
  }
}

void save_scene_as(AppState& app, const Callback& next) {
  const fs::path& file = app.document.file();
  app.choose_file(
      {.saves = true,
       .title = "Save the scene, with its view",
       .extensions = {".json", ".jsonc"},
       .name = file.empty() ? file_stem(app.session) + ".json" : file.filename().string(),
       .folder = file.parent_path(),
       .on_chosen = [next](AppState& state, const fs::path& path) { save_to(state, path, next); },
       .show_state_toggle = true});
}

void open_file(AppState& app, const fs::path& path) {
  (has_extension(path, mesh_extensions()) ? begin_import : open_scene_file)(app, path);
}

fs::path notify_saved(Session& session, const fs::path& path) {
  hand_to_user(path);
  session.notices.show_info(
      fmt::format("Saved {}", (in_browser ? path.filename() : path).string()));
  return path;
}

void save_scene(Session& session, const fs::path& path, bool with_state) {
  write_file(path, scene_text(session, path, with_state));
  session.saved_as = path.stem().string();
  notify_saved(session, path);
}

std::string scene_text(Session& session, const fs::path& path, bool with_state) {
  session.store_camera();
  Scene scene = with_state ? session.comparison.snapshot() : session.without_shots();
  if (!with_state) scene.saved_states.clear();
  return write_scene(scene, path);
}

fs::path save_new_file(Session& session, const fs::path& folder, std::string_view suffix,
                       std::string_view bytes) {
  const std::string name = fmt::format("taut-{}{}", file_stem(session), suffix);
  return notify_saved(session, write_new_file(folder / name, bytes));
}

fs::path save_picture(Session& session, const Image& image, std::string_view suffix,
                      const fs::path& folder) {
  const std::string png = encode_png(image, scene_text(session, folder / "picture", true));
  return save_new_file(session, folder, fmt::format("{}.png", suffix), png);
}

std::string file_stem(const Session& session) {
  const std::string stem = session.name();
  constexpr std::size_t max_chars = 200;  // leaves room for the rest of a file's name
  return stem.empty() || stem.size() > max_chars ? "scene" : stem;
}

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
  const bool is_preset =
      file_.empty() && std::ranges::count(presets(), saved_.source, &Preset::name) > 0;
  return recovered_ || file_is_gone || !(is_preset ? is_only_tuned : same_content)(saved_, current);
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
