#include "app/model/app_state.hpp"

#include <algorithm>

#include "app/hooks.hpp"
#include "app/model/plotting.hpp"
#include "platform/host.hpp"

namespace taut::app {

AppState::AppState(Scene scene) : session(std::move(scene)) {
  add_simulation_tools(tools_);
  add_editor_tools(tools_);
  saves_state = !session.comparison.original().saved_states.empty();
  const std::filesystem::path source = session.comparison.scene().source;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(source, ignored))
    last_folder_ = (last_folder_ / source).parent_path();
  reset_drawer();
}

std::optional<Place> AppState::place_under_pointer() const {
  if (!pointer || pointer->pane >= session.comparison.size()) return std::nullopt;
  return place_under(session, *pointer);
}

void AppState::show(DrawerTab tab) {
  if (presentation && tab == DrawerTab::compare) return;  // each pane has its own label
  if (presentation && tab == DrawerTab::profiler) return;
  panel_state.drawer = true;
  drawer_tab = tab;
  if (tab == DrawerTab::plots && session.comparison.plots().empty()) add_plot(session);
}

PanelState AppState::fitted_panel_state() const {
  PanelState fitted = panel_state;
  if (drawer_tab == DrawerTab::compare) {
    fitted.drawer_height = 68 + 28 * static_cast<double>(session.comparison.size());
  }
  return fitted;
}

void AppState::reset_drawer() {
  if (!presentation && shows(DrawerTab::profiler)) return;  // it stays open across scenes
  const bool has_plots = !session.comparison.plots().empty();
  const bool compares = !presentation && session.comparison.size() > 1;
  panel_state.drawer = has_plots || compares;
  drawer_tab = compares && !has_plots ? DrawerTab::compare : DrawerTab::plots;
  if (has_plots || feature_panel(session) == nullptr) return;
  panel_state.drawer = !presentation;
  drawer_tab = DrawerTab::experiments;
}

void AppState::open(Scene scene) {
  const bool has_state = !scene.saved_states.empty();
  session.open(std::move(scene));
  document = Document(session.comparison.authored());
  saves_state = has_state;
  // There is nothing to watch yet, and what is added should wait to be placed.
  if (session.comparison.scene().objects.empty()) session.playback.pause();
  reset_drawer();
}

void AppState::answer(std::string_view label) {
  if (!question) return;
  const auto chosen = std::ranges::find(question->answers, label, &Question::Answer::label);
  if (chosen == question->answers.end()) return;
  const Callback callback = chosen->callback;
  question.reset();  // first, since the callback may ask another
  if (callback) session.notices.attempt([&] { callback(*this); });
}

void AppState::choose_file(FileRequest request) {
  help_open = false;
  dialog = Dialog::none;
  if (!request.saves && ask_for_upload()) return;
  if (request.folder.empty()) request.folder = last_folder_;
  file_browser.emplace(std::move(request));
}

void AppState::accept_chosen_file() {
  // It is moved out, since the callback may open the picker again.
  FileBrowser browser = std::move(*file_browser);
  file_browser.reset();
  const std::filesystem::path path = browser.path();
  Notices errors;
  if (errors.attempt([&] { browser.request().on_chosen(*this, path); })) {
    last_folder_ = path.parent_path();
    return;
  }
  browser.error = errors.current()->text;
  file_browser = std::move(browser);
}

}  // namespace taut::app
