#include "app/model/actions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "app/hooks.hpp"
#include "app/model/add_objects.hpp"
#include "app/model/app_state.hpp"
#include "app/model/editing.hpp"
#include "app/model/mesh_import.hpp"
#include "app/model/scene_files.hpp"
#include "app/model/session.hpp"
#include "app/tools/editor_tools.hpp"

namespace taut::app {
namespace {

template <int Delta>
void step_speed(AppState& app) {
  double& speed = app.session.playback.speed;
  const std::ptrdiff_t index =
      std::ranges::lower_bound(playback_speeds, speed) - playback_speeds.begin();
  speed =
      playback_speeds.at(std::clamp<std::ptrdiff_t>(index + Delta, 0, playback_speeds.size() - 1));
}

template <int Delta>
void step_zoom(AppState& app) {
  app.zoom = std::clamp(app.zoom + 0.125F * Delta, AppState::min_zoom, AppState::max_zoom);
}

void toggle_playback(AppState& app) {
  Playback& playback = app.session.playback;
  playback.paused() ? playback.play() : playback.pause();
}

void request_quit(AppState& app) {
  confirm_unsaved_then(app, [](AppState& state) { state.quit_requested = true; });
}

void reset_scene(AppState& app) {
  app.session.reset();
  app.reset_drawer();
}

void clear_selection(AppState& app) {
  app.tool(app.tool_kind).cancel();
  app.session.select({});
  app.session.annotations.ruler.reset();
  app.session.balancer.reset();
  app.session.notices.dismiss();
}

void select_everything(AppState& app) {
  std::vector<Index> all(app.session.comparison.scene().objects.size());
  std::iota(all.begin(), all.end(), 0);
  app.session.select_objects(all);
}

void copy_to_clipboard(AppState& app) {
  app.clipboard = copy_selection(app.session);
  app.session.notices.show_info(fmt::format("Copied {}. Ctrl+V pastes at the pointer.",
                                            app.clipboard.size() == 1
                                                ? app.clipboard.front().name
                                                : fmt::format("{} objects", app.clipboard.size())));
}

template <Dialog Which>
void open_dialog(AppState& app) {
  app.help_open = false;
  app.dialog = Which;
}

void toggle_compare(AppState& app) {
  toggle_comparison(app.session);
  if (app.session.comparison.size() > 1) {
    app.show(DrawerTab::compare);
  } else if (app.drawer_tab == DrawerTab::compare) {
    app.reset_drawer();
  }
}

template <DrawerTab Tab>
void toggle_drawer_tab(AppState& app) {
  if (app.shows(Tab)) {
    app.panel_state.drawer = false;
  } else {
    app.show(Tab);
  }
}

void toggle_export_panel(AppState& app) {
  if (!std::exchange(app.exporter.open, false)) app.exporter.show(app.session);
}

void toggle_recording(AppState& app) {
  Exporter& exporter = app.exporter;
  if (exporter.is_recording()) {
    exporter.stop(app.session);
  } else if (!exporter.recording()) {
    if (!exporter.format().animated()) exporter.set_format(ExportChoices().format);
    exporter.start(Exporter::Source::live);
  }
}

template <ToolKind Which>
constexpr Action tool(ActionId id, std::string_view label, std::string_view shortcut,
                      std::string_view help) {
  return {id,
          label,
          shortcut,
          help,
          [](AppState& app) {
            app.tool(app.tool_kind).cancel();
            app.tool_kind = Which;
            if (Which >= ToolKind::arrange) go_to_start(app.session);
          },
          [](const AppState& app) { return app.tool_kind == Which; }};
}

void flip(bool& flag) {
  flag = !flag;
}

using enum ActionId;

constexpr std::array all_actions = std::to_array<Action>({
    {new_scene, "New scene", "Ctrl+N", "",
     [](AppState& app) { replace_scene(app, empty_scene()); }},
    {open, "Open a scene…", "Ctrl+O", "", choose_file_to_open},
    {gallery, "All scenes…", "Ctrl+G", "Search the presets, in the whole window.", open_dialog<Dialog::gallery>},
    {import_mesh, "Import mesh…", "Ctrl+I", "Add an OBJ, glTF or STL file to the scene.",
     choose_mesh_file},
    {save, "Save the scene", "Ctrl+S", "", [](AppState& app) { save_document(app); }},
    {save_as, "Save as…", "Ctrl+Shift+S", "", [](AppState& app) { save_scene_as(app); }},
    {photo, "Photo", "F12", "Save the scene as a PNG picture, under a new name.",
     [](AppState& app) { app.photo_requested = true; }},
    {export_panel, "Export…", "Ctrl+E", "Make a picture, a video or an animation.",
     toggle_export_panel,
     [](const AppState& app) { return app.exporter.open; }},
    {record, "Record", "F9", "Record a video from now on; again to stop and save.",
     toggle_recording, [](const AppState& app) { return app.exporter.is_recording(); }},
    {quit, "Quit", "Ctrl+Q", "", request_quit},

    {undo, "Undo", "Ctrl+Z", "Undo the last edit.",
     [](AppState& app) { undo_edit(app.session); }, nullptr, true},
    {redo, "Redo", "Ctrl+Y", "Redo the last undone edit.",
     [](AppState& app) { redo_edit(app.session); }, nullptr, true},
    {select_all, "Select all", "Ctrl+A", "", select_everything},
    {copy, "Copy", "Ctrl+C", "Copy the selection, with its joints.", copy_to_clipboard},
    {paste, "Paste", "Ctrl+V", "Put the copied objects at the pointer.",
     [](AppState& app) { paste_objects(app.session, app.clipboard, app.place_under_pointer()); }},
    {duplicate, "Duplicate", "Ctrl+D", "Put a copy of the selection beside it.",
     [](AppState& app) { duplicate_selection(app.session); }},
    {combine, "Combine", "Ctrl+J", "Make one rigid body of the selected bodies, as they start.",
     [](AppState& app) { combine_selection(app.session); }},
    {delete_object, "Delete", "Delete", "Remove the selection and what depends on it.",
     [](AppState& app) { delete_selection(app.session); }},
    {add, "Add at the pointer", "Shift+A", "", [](AppState& app) { app.add_menu_requested = true; }},
    tool<ToolKind::arrange>(arrange, "Arrange", "E",
                            "Select things, and move, rotate and scale them."),
    tool<ToolKind::rope>(rope_tool, "Draw a rope", "D", "It follows the stroke, and each end attaches to what it touches."),
    tool<ToolKind::spring>(spring_tool, "Draw a spring", "W",
                           "Drag from a body or a particle to another, or to empty space."),
    tool<ToolKind::join>(join_tool, "Attach or join", "J",
                         "Click two things, or brush a row of particles and click what holds it."),
    tool<ToolKind::path>(path_tool, "Draw a path", "H", "Drag a pin, a body or a ragdoll along its path."),
    {events, "Events", "Shift+E", "Make something happen at a time.",
     toggle_drawer_tab<DrawerTab::events>,
     [](const AppState& app) { return app.shows(DrawerTab::events); }},
    {details, "Title and key sliders…", "Shift+T", "Edit the scene's title, text, key sliders and readouts.", open_dialog<Dialog::details>},

    {play, "Play or pause", "Space", "", toggle_playback},
    {step, "Step forward", ".", "", [](AppState& app) { app.session.playback.step_forward(); },
     nullptr, true},
    {step_back, "Step back", ",", "",
     [](AppState& app) { app.session.playback.step_back(app.session.comparison); }, nullptr, true},
    {restart, "Restart", "R", "Restart from time 0, keeping your changes.",
     [](AppState& app) { app.session.restart(); }},
    {reset, "Reset scene", "Shift+R", "Put every setting back as it was when the scene was opened.",
     reset_scene},
    {slower, "Slower", "[", "", step_speed<-1>},
    {faster, "Faster", "]", "", step_speed<1>},

    tool<ToolKind::grab>(grab, "Grab", "G", "Pull and throw anything; click to select it."),
    tool<ToolKind::pin>(pin, "Pin", "P", "Pin a particle, make a body static, or free it."),
    tool<ToolKind::push>(push, "Push", "K", "Apply an impulse scaled to the mass. Drag to aim."),
    tool<ToolKind::blast>(blast, "Blast", "B", "Throw everything away from a point."),
    tool<ToolKind::shoot>(shoot, "Shoot", "S", "Shoot a ball from the camera."),
    tool<ToolKind::knife>(knife, "Knife", "X",
                          "Cut ropes, cloth, balloons and sticks along a drag."),
    tool<ToolKind::ruler>(ruler, "Ruler", "M", "Measure between two points, which may be moving."),
    {fire, "Fire", "Enter", "",
     [](AppState& app) {
       if (const FeaturePanel* panel = feature_panel(app.session)) panel->fire(app.session);
     }},
    {clear_shots, "Clear shots", "Shift+Enter", "",
     [](AppState& app) {
       if (const FeaturePanel* panel = feature_panel(app.session)) panel->reload(app.session);
     }},
    {trail, "Trail", "T", "Draw the path of the selected particle or body.",
     [](AppState& app) { toggle_trail(app.session); },
     [](const AppState& app) {
       const Index id = trail_of(app.session.annotations.selected);
       return app.session.active_pane().trails().follows(id);
     }},
    {deselect, "Deselect", "Esc", "", clear_selection},
    {compare, "Compare", "C", "Run two solvers side by side, with the same clock and mouse.",
     toggle_compare, [](const AppState& app) { return app.session.comparison.size() > 1; }},
    {plots, "Plots", "L", "Plot any measure against time.", toggle_drawer_tab<DrawerTab::plots>,
     [](const AppState& app) { return app.shows(DrawerTab::plots); }},

    {frame, "Frame", "F", "Fit the selection in the view, or else the whole scene.",
     [](AppState& app) { app.session.frame_selection(); }},
    {follow, "Follow", "Shift+F", "Make the camera follow the selection.",
     [](AppState& app) { app.session.set_following(!app.session.following()); },
     [](const AppState& app) { return app.session.following(); }},
    {flat, "Flat view", "V", "An orthographic view of the xy plane.",
     [](AppState& app) { app.session.set_flat(!app.session.camera.orthographic); },
     [](const AppState& app) { return app.session.camera.orthographic; }},
    {forces, "Force arrows", "A", "Draw the forces on the selected particle, link or body.",
     [](AppState& app) { flip(app.session.annotations.forces); },
     [](const AppState& app) { return app.session.annotations.forces; }},
    {light, "Light theme", "Ctrl+T", "",
     [](AppState& app) { app.session.set_dark(!app.session.dark()); },
     [](const AppState& app) { return !app.session.dark(); }},
    {library, "Scenes panel", "F2", "", [](AppState& app) { flip(app.panel_state.library); },
     [](const AppState& app) { return app.panel_state.library; }},
    {controls, "Settings panel", "F3", "", [](AppState& app) { flip(app.panel_state.controls); },
     [](const AppState& app) { return app.panel_state.controls; }},
    {profiler, "Profiler", "F4", "See where the time of a step and of a frame goes.",
     toggle_drawer_tab<DrawerTab::profiler>,
     [](const AppState& app) { return app.shows(DrawerTab::profiler); }},
    {larger, "Larger text", "Ctrl+=", "", step_zoom<1>},
    {smaller, "Smaller text", "Ctrl+-", "", step_zoom<-1>},
    {present, "Present", "F5", "Fill the screen, with large text and only the key sliders.",
     [](AppState& app) { app.presentation ? stop_presenting(app) : start_presenting(app); },
     [](const AppState& app) { return app.presentation.has_value(); }},
    {previous_scene, "Previous scene", "Page Up", "", [](AppState& app) { change_page(app, -1); }},
    {next_scene, "Next scene", "Page Down", "", [](AppState& app) { change_page(app, 1); }},
    {manual, "Manual", "Shift+F1", "", open_dialog<Dialog::manual>},
    {help, "Mouse and keys", "F1", "", [](AppState& app) { flip(app.help_open); }},
});

static_assert(std::ranges::is_sorted(all_actions, {}, &Action::id) &&
              all_actions.size() == static_cast<std::size_t>(help) + 1);

}  // namespace

std::span<const Action> actions() {
  return all_actions;
}

const Action& action(ActionId id) {
  return all_actions.at(static_cast<std::size_t>(id));
}

void perform(AppState& app, ActionId id) {
  app.session.notices.attempt([&] { action(id).run(app); });
}

void press_shortcut(AppState& app, std::string_view shortcut, bool repeat) {
  if (app.question) {
    if (shortcut == "Esc") app.question.reset();
    if (shortcut == "Enter" && !repeat) app.answer(std::string(app.question->answers.back().label));
    return;
  }
  if (app.in_dialog()) {
    if (shortcut == "Esc" || (shortcut == "F1" && app.help_open && !repeat)) {
      app.file_browser.reset();
      app.mesh_import.reset();
      app.help_open = false;
      app.dialog = Dialog::none;
    }
    if (shortcut != action(quit).shortcut) return;
  }
  if (shortcut == "Esc" && (app.exporter.open || app.exporter.busy())) {
    app.exporter.open = false;
    app.exporter.cancel();
    return;
  }
  if (shortcut == "Ctrl+Shift+Z") shortcut = action(redo).shortcut;
  if (shortcut == "Esc" && app.presentation) shortcut = action(present).shortcut;
  const auto found = std::ranges::find(all_actions, shortcut, &Action::shortcut);
  if (found != all_actions.end() && (found->repeats || !repeat)) perform(app, found->id);
}

}  // namespace taut::app
