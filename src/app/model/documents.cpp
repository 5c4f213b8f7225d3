#include "app/model/documents.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "app/model/folder.hpp"
#include "io/files.hpp"
#include "lab/measure_csv.hpp"
#include "scene/scene_file.hpp"

namespace taut::app {
namespace {

namespace fs = std::filesystem;

// Desktops list the user's folders, which have other names in other languages, in lines such as
// XDG_PICTURES_DIR="$HOME/Bilder".
fs::path user_folder(const std::string& key, std::string_view usual_name) {
  fs::path folder = home_folder() / usual_name;
  const char* config = std::getenv("XDG_CONFIG_HOME");
  std::ifstream list((config != nullptr ? fs::path(config) : home_folder() / ".config") /
                     "user-dirs.dirs");
  for (std::string line; std::getline(list, line);) {
    if (!line.starts_with(key + "=\"") || !line.ends_with('"')) continue;
    const std::string place = line.substr(key.size() + 2, line.size() - key.size() - 3);
    folder = place.starts_with("$HOME/") ? home_folder() / place.substr(6) : fs::path(place);
  }
  std::error_code ignored;
  return fs::is_directory(folder, ignored) ? folder : working_folder();
}

fs::path announce(Session& session, const fs::path& path) {
  session.notices.tell(fmt::format("Saved {}", path.string()));
  return path;
}

}  // namespace

void save_scene(Session& session, const fs::path& path, bool with_state) {
  write_file(path, scene_text(session, path, with_state));
  session.saved_as = path.stem().string();
  announce(session, path);
}

std::string scene_text(Session& session, const fs::path& path, bool with_state) {
  session.keep_camera();
  Scene scene = with_state ? session.comparison.snapshot() : session.comparison.authored();
  if (!with_state) scene.progress.clear();
  return write_scene(scene, path);
}

fs::path save_picture(Session& session, const Image& image, std::string_view suffix,
                      const fs::path& folder) {
  const std::string name = fmt::format("taut-{}{}.png", file_stem(session), suffix);
  return announce(
      session,
      write_new_file(folder / name, encode_png(image, scene_text(session, folder / name, true))));
}

fs::path save_plot_csv(Session& session, std::size_t plot, const fs::path& folder) {
  const Comparison& comparison = session.comparison;
  std::vector<MeasureId> columns;
  for (const std::string& path : comparison.plots().at(plot).measures) {
    columns.push_back(find_measure(*comparison.pane(0).world().topology, path));
  }
  const std::string name = fmt::format("taut-{}.csv", file_stem(session));
  return announce(session,
                  write_new_file(folder / name, MeasureCsv(comparison, columns).whole_history()));
}

std::string file_stem(const Session& session) {
  const std::string stem = session.name();
  constexpr std::size_t longest = 200;  // leaves room for the rest of a file's name
  return stem.empty() || stem.size() > longest ? "scene" : stem;
}

fs::path pictures_folder() {
  return user_folder("XDG_PICTURES_DIR", "Pictures");
}

fs::path documents_folder() {
  return user_folder("XDG_DOCUMENTS_DIR", "Documents");
}

}  // namespace taut::app
