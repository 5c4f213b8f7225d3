#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/model/app_state.hpp"
#include "app/model/gallery.hpp"
#include "app/model/manual.hpp"
#include "app/model/readouts.hpp"
#include "app/model/settings_editor.hpp"
#include "app/panels/plots.hpp"
#include "app/panels/viewport.hpp"
#include "app/widgets/ui_context.hpp"
#include "lab/comparison.hpp"
#include "lab/tables.hpp"
#include "platform/profile.hpp"
#include "render/renderer.hpp"
#include "scene/setting.hpp"

namespace taut::app {

// Shows `app.question`, while there is one.
void draw_question(AppState& app);

// Asks for a file to open or save, while `app.file_browser` is set.
void draw_file_picker(AppState& app);

// The mesh import dialog: the options, and the loader's report.
void draw_import_dialog(AppState& app);

// Lists the mouse and keyboard controls, while `app.help_open`.
void draw_help(AppState& app);

// The menus, the tools and the photo button.
void draw_toolbar(AppState& app, const Rect& area);

// The tools and Compare, continuing the line.
void draw_tools(AppState& app, bool labelled);

// The editor's toolbar, a column that takes its width from the left of `viewport`.
void draw_editor_toolbar(AppState& app, Rect& viewport);

// Play, pause, step, the speed and the timeline.
void draw_transport(AppState& app, const Rect& area);

// Continues the line; if `labelled`, with the times of its ends.
void draw_timeline(Session& session, float width, bool labelled, Range* range = nullptr);

// The clock, and the cost and size of the scene.
void draw_status(AppState& app, const Rect& area);

// Takes the message bar's area from the bottom of `viewport`. A presentation has one only while
// there is something to say.
Rect cut_message_bar(const AppState& app, Rect& viewport);

// Shows the first of: an export's or a search's progress, a notice, the options after a blow-up,
// the numbers of what is hovered over, a dashboard, or a hint. The tool's options are at its right.
void draw_message_bar(AppState& app, const Rect& area, const std::optional<Readout>& hovered);

// The panes' statistics, energy bars and notes. They take their room from the top of `area`.
void draw_cards(const AppState& app, const Viewport& viewport, Rect& area);

// Opens at the mouse when `app.add_menu_requested`.
class AddMenu {
 public:
  void draw(AppState& app, const Viewport& viewport);

 private:
  std::optional<Place> place_;  // where it was opened, if that was in the scene
  std::uint64_t revision_ = 0;  // of the scene at that time
};

class DetailsPanel {
 public:
  void draw(AppState& app);

 private:
  std::string title_;
  std::string about_;
  bool was_open_ = false;
  int scene_generation_ = 0;
};

class ManualPanel {
 public:
  void draw(AppState& app);

 private:
  std::vector<std::string> visited_;  // addresses; the last is shown
  std::vector<TextBlock> page_;
  int opened_frame_ = 0;
};

// The export options. They replace the settings panel, so the viewport and timeline stay usable.
void draw_export_panel(AppState& app, const Rect& area);

// Export overlays on the viewport and the timeline.

// Draws a crop frame with the export's aspect ratio in `viewport`, and returns its interior. The
// scene is drawn there, so that the view matches the file.
Rect draw_crop(const AppState& app, const Rect& viewport);

// The message bar's contents during an export: its progress, and the stop and cancel buttons.
void draw_export_progress(AppState& app);

// The range, with a handle at each end, on a timeline that runs from `start` for `length`.
void draw_export_range(Session& session, Range& range, ImVec2 start, float length);

// Thumbnails of the presets, each taken shortly into its run. They are rendered on demand, a little
// in each frame.
class Thumbnails {
 public:
  // The preset's picture as a texture; 0 until it is ready, or if it cannot be made.
  unsigned texture(std::size_t preset, Size size, bool dark);

  // Call it at the start of a frame, so that thumbnails scrolled away do not delay visible ones.
  void clear_queue() { queue_.clear(); }

  void update(Renderer& renderer, double seconds);
  [[nodiscard]] bool busy() const { return !queue_.empty(); }

 private:
  struct Slot {
    std::optional<RenderTarget> picture;
    Size size;
    bool dark = true;
    bool done = false;  // for this size and theme
  };
  struct Job {
    std::size_t preset;
    Comparison comparison;
    Camera camera;
    double seconds_spent = 0;
  };

  bool advance(Renderer& renderer, std::size_t preset, double seconds);

  std::vector<Slot> slots_;
  std::vector<std::size_t> queue_;
  std::optional<Job> job_;
};

// The gallery of presets, what the open scene is about, and its objects.
class LibraryPanel {
 public:
  void draw(AppState& app, const Rect& area);
  void draw_full_gallery(AppState& app);  // while that is `app.dialog`

  Thumbnails thumbnails;

 private:
  void draw_gallery_search(AppState& app, float width);
  void draw_gallery(AppState& app);
  void draw_card(AppState& app, std::size_t index, float width);
  void draw_about(AppState& app);
  void draw_search(const Session& session);
  void draw_objects(Session& session);

  std::string gallery_query_;
  std::vector<std::size_t> found_presets_ = search_gallery("");
  bool was_full_ = false;
  std::string_view topic_;       // that the full gallery is limited to, if any
  float lower_height_ = 0;       // that the About and the objects took in the last frame
  int scrolled_generation_ = 0;  // scene generation
  std::string search_;
  std::vector<Index> listed_;  // the objects that the search found
  std::optional<std::uint64_t> listed_revision_;
  int listed_generation_ = 0;  // scene generation
};

// The sliders and readouts that a scene has chosen for itself.
class KeyPanel {
 public:
  void draw(Session& session, std::span<const KeyControl> controls);

 private:
  std::vector<KeyReading> readings_;
  double readings_due_ = 0;  // by ImGui's clock
  int scene_generation_ = 0;
};

// A setting's control, in a list of them.
struct SettingRow {
  const Setting* setting = nullptr;  // null for the magnitude of gravity or of the wind
  std::string path;
  std::string label;  // if empty, the setting's own
};

// Draws the rows that have an effect just now, and moves the others to `folded`.
void draw_rows(Session& session, std::span<const SettingRow> rows, std::vector<SettingRow>& folded);
// Draws those under one line, which opens them.
void draw_folded_rows(Session& session, std::span<const SettingRow> folded);

// The Object tab. It leaves out the setting at `shown_above`.
void draw_selection(AppState& app, std::string_view shown_above);

// The sliders that are always in view, and under them the inspector of every other setting.
class ControlsPanel {
 public:
  void draw(AppState& app, const Rect& area);

 private:
  // The first is there only for a scene with a feature's panel, or with sliders of its own.
  enum class Tab : std::uint8_t { custom, world, object, view, measures };

  void draw_tabs(const Session& session, bool has_custom_controls);
  void draw_measures(AppState& app);

  KeyPanel keys_;
  Tab tab_ = Tab::world;
  Selection last_selected_;
  int scene_generation_ = 0;
  float main_height_ = 0;  // as in the last frame
  std::optional<Period> period_;
  double period_due_ = 0;  // when to estimate it again
  Index period_object_ = no_index;
};

// The buttons that act on a whole comparison, to continue the drawer's first line.
void draw_compare_buttons(AppState& app);

// A row for each pane: its editable settings, and its statistics.
void draw_compare_table(AppState& app);

// Which pane the settings go to, if there are several.
void draw_pane_selector(Session& session);

// The time of each phase of a step and of a frame, as means over the last half second.
class ProfilerPanel {
 public:
  Profile samples;  // for the window's loop to add to, while this is shown

  void draw_buttons(AppState& app) const;
  void draw(const AppState& app);

 private:
  void update_averages(const Session& session);

  Stopwatch since_update_;
  ProfileSection step_;  // stays while the scene is paused
  ProfileSection frame_;
  int scene_generation_ = 0;  // of the scene that was timed
};

// The drawer's page of timed events: the buttons that add one, and a row for each.
void draw_event_buttons(AppState& app);
void draw_events(AppState& app);

// Under the scene: the plots, the table of a comparison, a feature's experiments, the events or
// the profiler. Its top edge can be dragged.
class DrawerPanel {
 public:
  ProfilerPanel profiler;
  PlotsPanel plots;

  void draw(AppState& app, Renderer& renderer, const Rect& area);

 private:
  void draw_tabs(AppState& app, bool as_list);

  FeatureValues kept_;  // by a feature's panel
};

// What a presentation shows around the scene: its title and text above, its key sliders and
// readouts beside it, and its plots and a row of buttons below.
class PresentationPanel {
 public:
  // Returns the layout. The caller draws the viewport.
  Layout draw(AppState& app, Renderer& renderer);

 private:
  void draw_column(AppState& app, const Rect& area);

  KeyPanel keys_;
  PlotsPanel plots_;
  FeatureValues kept_;  // by a feature's panel
  int scene_generation_ = 0;
};

// Everything in the window.
struct Panels {
  LibraryPanel library;
  ControlsPanel controls;
  Viewport viewport;
  DrawerPanel drawer;
  PresentationPanel presentation;  // in place of the library, the controls and the drawer
  AddMenu add_menu;
  DetailsPanel details;
  ManualPanel manual;
  Layout layout;  // of the last frame

  // Lays out the panels for ImGui, and does what the user asks of them.
  void draw(AppState& app, Renderer& renderer);
};

}  // namespace taut::app
