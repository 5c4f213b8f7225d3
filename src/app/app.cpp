#include "app/app.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "app/model/actions.hpp"
#include "app/model/autosave.hpp"
#include "app/model/editing.hpp"
#include "app/model/preferences.hpp"
#include "app/model/scene_files.hpp"
#include "app/panels/panels.hpp"
#include "app/shell/gui.hpp"
#include "app/shell/probe.hpp"
#include "app/shell/window.hpp"
#include "platform/host.hpp"
#include "platform/profile.hpp"

namespace taut {
namespace app {
namespace {

constexpr double idle_timeout = 0.5;  // s between wake-ups while idle

class App {
 public:
  App(Scene scene, bool presenting) : state_(std::move(scene)) {
    if (presenting) start_presenting(state_);
    autosave_.offer_recovery(state_);
  }

  // Waits for something to happen, and draws a frame if one is due. Returns false after the last.
  bool run_once(bool interrupted);
  // Without vertical sync, or in software, nothing else would hold the frame rate down.
  [[nodiscard]] double min_frame_time() const {
    return renderer_.live_samples() > 1 ? 1.0 / 250 : 1.0 / 60;
  }

 private:
  [[nodiscard]] bool needs_frames() const;
  [[nodiscard]] bool thumbnails_pending() const;
  [[nodiscard]] float scale() const;
  void finish();
  void poll_files();
  void frame();
  void handle_shortcuts();
  void simulate(double seconds);
  void update_export();
  void render();

  AppState state_;  // first, so that a bad scene is refused before a window opens
  Preferences preferences_{config_folder(), state_};
  Autosave autosave_{state_folder()};
  Window window_;
  Gui gui_{window_};
  Renderer renderer_;
  Panels panels_;
  Probe probe_;
  Stopwatch since_frame_;
  Stopwatch since_input_;
  Stopwatch since_poll_;
  double poll_interval_ = 0;  // s
  bool was_running_ = false;
  int frames_pending_ = 0;  // ImGui takes a few frames to settle after any input
};

bool App::needs_frames() const {
  return frames_pending_ > 0 || window_.has_events() || state_.session.busy() ||
         state_.exporter.busy() || thumbnails_pending();
}

bool App::thumbnails_pending() const {
  return !state_.presentation && !state_.exporter.recording() && panels_.library.thumbnails.busy();
}

float App::scale() const {
  if (!state_.presentation) return window_.content_scale() * state_.zoom;
  return presentation_scale(window_.pixels().x, window_.pixels().y, state_.zoom);
}

bool App::run_once(bool interrupted) {
  if (state_.quit_requested || interrupted) {
    finish();
    return false;
  }
  const bool minimised = window_.pixels().x <= 0 || window_.pixels().y <= 0;
  if (window_.wait((needs_frames() && !minimised) || state_.exporter.busy() ? 0 : idle_timeout)) {
    frames_pending_ = 5;
    since_input_ = {};
  }
  if (window_.take_close_request()) perform(state_, ActionId::quit);
  poll_files();
  // Tooltips appear and notices expire some time after the last input, so keep drawing.
  // A sweep adds its points meanwhile, too.
  const bool recently_active = since_input_.seconds() < 3 * idle_timeout ||
                               state_.session.notices.current() ||
                               panels_.drawer.plots.is_sweeping();
  if (minimised && state_.exporter.busy()) update_export();
  if (minimised || !(needs_frames() || recently_active)) {
    since_frame_ = {};
    return true;
  }
  frames_pending_ = std::max(frames_pending_ - 1, 0);
  frame();
  return true;
}

void App::finish() {
  if (state_.exporter.is_recording()) state_.exporter.stop(state_.session);
  preferences_.save(state_);
  if (state_.quit_requested) {
    autosave_.discard_copy();
  } else {
    autosave_.poll(state_);
  }
}

// However large the scene, this takes no more than a twentieth of the time.
void App::poll_files() {
  if (since_poll_.seconds() < poll_interval_) return;
  const Stopwatch timer;
  if (autosave_.poll(state_)) frames_pending_ = 5;
  if (!ImGui::IsAnyMouseDown()) preferences_.save(state_);  // once for a whole drag
  window_.set_title(autosave_.window_title(state_));
  poll_interval_ = std::max(0.25, 20 * timer.seconds());
  since_poll_ = {};
}

void App::frame() {
  Session& session = state_.session;
  const double seconds = std::exchange(since_frame_, {}).seconds();
  session.notices.tick(std::min(seconds, idle_timeout));  // a stall is not reading time
  std::optional<Profiler> profiler;
  if (state_.shows(DrawerTab::profiler)) profiler.emplace(panels_.drawer.profiler.samples);
  simulate(seconds);
  update_export();
  window_.set_full_screen(state_.presentation.has_value());
  gui_.begin_frame(session.dark(), scale(), panels_.layout.viewport);
  handle_shortcuts();
  for (const std::string& path : window_.take_dropped()) {
    state_.file_browser.reset();
    session.notices.attempt([&] { open_file(state_, path); });
  }
  panels_.draw(state_, renderer_);
  if (!ImGui::IsAnyMouseDown()) end_undo_step(session);  // so a whole drag is one step
  if (std::exchange(state_.photo_requested, false)) {
    session.notices.attempt([&] {
      save_picture(session, panels_.viewport.screenshot(session, renderer_), "", pictures_folder());
    });
  }
  render();
  profiler.reset();  // thumbnails are no part of this scene
  probe_.report(state_, panels_, window_.position(), !needs_frames());
  if (!window_.has_events() && thumbnails_pending()) {
    // The budget grows with the frame time, or a slow scene would keep the gallery blank.
    panels_.library.thumbnails.update(renderer_,
                                      std::clamp(since_frame_.seconds() / 3, 0.008, 0.06));
    frames_pending_ = std::max(frames_pending_, 1);  // to show the last one
  }
}

void App::handle_shortcuts() {
  const bool in_menu = !state_.in_dialog() && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  state_.session.set_arrow_keys(state_.in_dialog() ? ArrowKeys{} : gui_.arrows());
  for (const KeyPress& key : gui_.keys()) {
    if (key.shortcut == "Esc" && in_menu) {
      ImGui::SetWindowFocus(nullptr);  // which closes it
    } else if (key.shortcut != "Esc" || !ImGui::GetIO().WantTextInput || state_.file_browser ||
               state_.dialog == Dialog::gallery) {
      press_shortcut(state_, key.shortcut, key.repeat);
    }
  }
}

// A step cannot be interrupted. When steps are slow, the simulation is suspended while the user
// works the panels or the camera, so that they can lower a setting or pause at a good frame rate.
void App::simulate(double seconds) {
  Session& session = state_.session;
  const bool user_is_active = since_input_.seconds() < 0.3 || frames_pending_ > 0;
  if (session.playback.steps_are_slow() && !session.playback.paused() && user_is_active &&
      !session.dragging() && !session.arrow_keys().any())
    return;
  const bool was_busy = session.busy();
  // Time spent paused is not added to the accumulator.
  session.update(std::exchange(was_running_, !session.playback.paused()) ? seconds : 0,
                 [&] { state_.exporter.capture(session); });
  if (was_busy && !session.busy()) frames_pending_ = std::max(frames_pending_, 3);
}

void App::update_export() {
  if (state_.exporter.busy()) frames_pending_ = std::max(frames_pending_, 3);
  state_.exporter.update(state_.session, renderer_,
                         [&](Size size) { return picture_with_panels(state_, renderer_, size); });
}

void App::render() {
  const ProfileScope timed(Phase::buffer_swap);
  Profiler::count_frame();
  clear_to_panel_color();
  if (has_area(panels_.layout.viewport)) {
    state_.session.notices.attempt(
        [&] { panels_.viewport.render(state_.session, renderer_, window_.pixels().y); });
  }
  gui_.end_frame(/*synchronised=*/!state_.exporter.busy());
}

}  // namespace
}  // namespace app

Image picture_of_window(const Comparison& comparison, Renderer& renderer, Size size) {
  app::AppState state(comparison.snapshot());
  state.session.comparison = comparison;  // with its history, for the plots
  state.session.playback.pause();
  return app::picture_with_panels(state, renderer, size);
}

int run_window(Scene scene, bool presenting, const std::function<bool()>& interrupted) {
  const auto app = std::make_shared<app::App>(std::move(scene), presenting);
  run_frames([app, interrupted] { return app->run_once(interrupted()); }, app->min_frame_time());
  return 0;
}

}  // namespace taut
