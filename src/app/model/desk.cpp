#include "app/model/desk.hpp"

#include "app/model/documents.hpp"
#include "app/model/instruments.hpp"
#include "app/model/throwing.hpp"
#include "scene/scene_file.hpp"

namespace taut::app {

Desk::Desk(Scene scene) : session(std::move(scene)) {
  const std::filesystem::path source = session.comparison.scene().source;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(source, ignored)) last_file_ = working_folder() / source;
  arrange_for_scene();
}

Tool& Desk::tool(ToolKind kind) {
  if (kind == ToolKind::pin) return pin_;
  if (kind == ToolKind::push) return push_;
  if (kind == ToolKind::blast) return blast_;
  if (kind == ToolKind::knife) return knife_;
  if (kind == ToolKind::ruler) return ruler_;
  return grab_;
}

void Desk::show(DrawerTab tab) {
  if (presentation && tab == DrawerTab::compare) return;  // the panes' own cards say enough
  folds.drawer = true;
  drawer_tab = tab;
  if (tab == DrawerTab::plots && session.comparison.plots().empty()) add_plot(session);
}

Folds Desk::fitted_folds() const {
  Folds fitted = folds;
  if (drawer_tab == DrawerTab::compare) {
    fitted.drawer_height = 68 + 28 * static_cast<double>(session.comparison.size());
  }
  return fitted;
}

void Desk::arrange_for_scene() {
  const bool has_plots = !session.comparison.plots().empty();
  const bool compares = !presentation && session.comparison.size() > 1;
  folds.drawer = has_plots || compares;
  drawer_tab = compares && !has_plots ? DrawerTab::compare : DrawerTab::plots;
  if (has_plots || !current_launcher(session)) return;
  folds.drawer = !presentation;
  drawer_tab = DrawerTab::throwing;
}

void Desk::open(Scene scene) {
  session.open(std::move(scene));
  last_file_.remove_filename();
  arrange_for_scene();
}

void Desk::choose_file(FileChoice::Purpose purpose) {
  std::string name;
  if (purpose == FileChoice::Purpose::save) {
    name =
        last_file_.has_filename() ? last_file_.filename().string() : file_stem(session) + ".json";
  }
  help_open = false;
  file_choice.emplace(purpose, last_file_.empty() ? working_folder() : last_file_.parent_path(),
                      name);
}

void Desk::use_chosen_file(bool with_state) {
  const std::filesystem::path path = file_choice->path();
  Notices outcome;
  const bool worked = outcome.attempt([&] {
    if (file_choice->purpose() == FileChoice::Purpose::open) {
      open(read_scene_file(path));
    } else {
      save_scene(session, path, with_state);
    }
  });
  if (worked) {
    last_file_ = path;
    file_choice.reset();
  } else {
    file_choice->problem = outcome.current()->text;
  }
}

}  // namespace taut::app
