#include "app/model/autosave.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <utility>
#include <vector>

#include "app/model/app_state.hpp"
#include "app/model/scene_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "platform/process.hpp"
#include "scene/scene_file.hpp"

namespace taut::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_recent_files = 8;

// Null if the file is missing or damaged.
Value read_small_json(const fs::path& file) {
  Value value;
  Notices().attempt([&] { value = parse_json(read_file(file, 1 << 20), file.string()); });
  return value;
}

std::vector<fs::path> read_recent(const fs::path& list) {
  std::error_code ignored;
  const Value paths = fs::exists(list, ignored) ? read_small_json(list) : Value();
  if (!paths.is_list()) return {};
  std::vector<fs::path> files;
  for (const Value& path : paths.list()) {
    if (path.is_string() && files.size() < max_recent_files) files.emplace_back(path.string());
  }
  return files;
}

std::string age_of(const fs::path& file) {
  std::error_code ignored;
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(file, ignored);
  const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(age).count();
  if (minutes < 2) return "a moment ago";
  if (minutes < 120) return fmt::format("{} minutes ago", minutes);
  const auto hours = minutes / 60;
  return hours < 48 ? fmt::format("{} hours ago", hours) : fmt::format("{} days ago", hours / 24);
}

}  // namespace

fs::path RecoveryCopy::with_extension(const char* extension) const {
  return fs::path(path_).replace_extension(extension);
}

bool RecoveryCopy::lock(const char* mode) {
  lock_ = open_stream(with_extension(".lock"), mode);
  return lock_ && try_lock_file(lock_.get());
}

RecoveryCopy RecoveryCopy::create(const fs::path& folder) {
  std::error_code ignored;  // a failure shows below
  if (fs::create_directories(folder, ignored))
    fs::permissions(folder, fs::perms::owner_all, ignored);
  for (int attempt = 0;; ++attempt) {
    RecoveryCopy copy(folder / fmt::format("{}-{}-{}", std::time(nullptr), process_id(), attempt));
    if (copy.lock("wx")) return copy;
    if (errno == EEXIST) continue;
    throw SystemError(fmt::format("{}: cannot write there: {}", folder.string(),
                                  std::generic_category().message(errno)));
  }
}

std::optional<RecoveryCopy> RecoveryCopy::claim_abandoned(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> found;
  std::error_code failure;
  std::error_code ignored;
  for (fs::directory_iterator file(folder, failure); !failure && file != fs::directory_iterator();
       file.increment(failure)) {
    if (file->path().extension() != ".json") continue;
    found.emplace_back(file->last_write_time(ignored), file->path());
  }
  std::ranges::sort(found, std::greater());
  for (const auto& [written, path] : found) {
    RecoveryCopy copy(path);
    if (!copy.lock("a")) continue;
    if (fs::exists(path, ignored)) return copy;
    copy.discard();  // its owner has just done so too
  }
  return std::nullopt;
}

void RecoveryCopy::write(std::string_view scene, const Value& info) const {
  write_file(with_extension(".note"), to_pretty_json(info));
  write_file(scene_file(), scene);
}

std::string RecoveryCopy::metadata(std::string_view key) const {
  const Value info = read_small_json(with_extension(".note"));
  return info.is_map() && info.member(key).is_string() ? info.member(key).string() : "";
}

void RecoveryCopy::discard() const {
  std::error_code ignored;
  for (const char* extension : {".json", ".note", ".lock"})
    fs::remove(with_extension(extension), ignored);
}

void Autosave::offer_recovery(AppState& app) {
  offered_ = RecoveryCopy::claim_abandoned(folder_ / "recovery");
  if (!offered_) return;
  const auto discard = [this](AppState& state) {
    if (offered_) offered_->discard();
    offer_recovery(state);
  };
  const auto accept = [this](AppState& state) { recover(state); };
  app.question =
      Question{.title = "Recover unsaved work?",
               .text = fmt::format("Taut ended before “{}” was saved. It kept a copy {}.",
                                   offered_->metadata("name"), age_of(offered_->scene_file())),
               .answers = {{"Discard", discard}, {"Later", {}}, {"Recover", accept}}};
}

void Autosave::recover(AppState& app) {
  if (!offered_) return;
  try {
    // Under its old source, beside which its meshes lie.
    app.open(read_scene(read_file(offered_->scene_file(), max_scene_bytes),
                        offered_->metadata("source")));
  } catch (const InputError& error) {
    throw InputError(fmt::format("Cannot recover it: {}\nThe copy is {}", error.what(),
                                 offered_->scene_file().string()));
  }
  app.document =
      Document::recovered(app.session.comparison.authored(), offered_->metadata("file"),
                          std::strtoull(offered_->metadata("digest").c_str(), nullptr, 10));
  discard_copy();
  copy_ = std::exchange(offered_, std::nullopt);
}

bool Autosave::poll(AppState& app) {
  if (!app.question) offered_.reset();
  const bool must_wait = app.in_dialog() || app.exporter.busy() || app.exporter.is_recording();
  const bool file_changed = !must_wait && app.document.file_has_changed();
  if (file_changed) app.session.notices.attempt([&] { reload_scene(app); });
  update_recent_files(app);

  const Scene scene = app.session.without_shots();
  const bool was_unsaved = std::exchange(unsaved_, app.document.is_modified(scene));
  if (!unsaved_) {
    discard_copy();
  } else if (!copied_ || !same_content(*copied_, scene)) {
    copied_ = scene;
    try {
      write_copy(app, scene);
    } catch (const SystemError& error) {
      if (!std::exchange(has_warned_, true)) {
        app.session.notices.show_error(
            fmt::format("A crash would lose unsaved work. {}", error.what()));
      }
    }
  }
  return file_changed || was_unsaved != unsaved_;
}

void Autosave::write_copy(const AppState& app, const Scene& scene) {
  if (!copy_) copy_ = RecoveryCopy::create(folder_ / "recovery");
  Scene copy = scene;
  copy.saved_states.clear();  // an edit may have outdated it
  // The next launch may be in another folder. A preset's name has no dot or slash.
  const bool is_path = scene.source.find_first_of("./") != std::string::npos;
  const fs::path source = is_path ? working_folder() / scene.source : fs::path(scene.source);
  copy_->write(write_scene(copy), Value::Map{{"name", document_name(app)},
                                             {"source", source.string()},
                                             {"file", app.document.file().string()},
                                             {"digest", std::to_string(app.document.digest())}});
}

void Autosave::discard_copy() {
  if (copy_) copy_->discard();
  copy_.reset();
  copied_.reset();
}

// The list is read anew each time, since another window may have added to it.
void Autosave::update_recent_files(AppState& app) {
  const fs::path list = folder_ / "recent.json";
  std::vector<fs::path>& files = app.recent_files;
  files = read_recent(list);
  const fs::path& file = app.document.file();
  if (std::exchange(last_recent_, file) == file || file.empty()) return;
  std::error_code ignored;
  std::erase_if(files,
                [&](const fs::path& old) { return old == file || !fs::exists(old, ignored); });
  files.insert(files.begin(), file);
  files.resize(std::min(files.size(), max_recent_files));
  Value::List paths;
  for (const fs::path& path : files) paths.emplace_back(path.string());
  fs::create_directories(folder_, ignored);
  // A failure here is not worth reporting.
  Notices().attempt([&] { write_file(list, to_pretty_json(paths)); });
}

std::string Autosave::window_title(const AppState& app) const {
  return fmt::format("{}{} - Taut", unsaved_ ? "*" : "", document_name(app));
}

}  // namespace taut::app
