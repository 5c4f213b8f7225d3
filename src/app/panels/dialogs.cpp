#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/hooks.hpp"
#include "app/model/actions.hpp"
#include "app/model/add_objects.hpp"
#include "app/model/mesh_import.hpp"
#include "app/model/readouts.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

// Ends the line with a dialog's two buttons. Returns whether each was clicked.
std::pair<bool, bool> button_pair(Button left, Button right) {
  left.width = right.width = px(84);
  align_right(2 * px(84) + px(8));
  const bool left_clicked = button(left);
  ImGui::SameLine();
  return {left_clicked, button(right)};
}

// The end of a path says more than its start.
std::string fitted_path(std::string path, float width) {
  while (text_width(path) > width) {
    const std::size_t slash = path.find('/', std::string_view("…/").size());
    if (slash == std::string::npos) break;
    path = "…" + path.substr(slash);
  }
  return ellipsized(path, width);
}

void draw_path_bar(FileBrowser& browser) {
  if (icon_button(icons::up, "Up one folder")) browser.enter(browser.folder().parent_path());
  ImGui::SameLine(0, px(2));
  if (button({.label = "Home", .emphasis = Emphasis::flat})) browser.enter(home_folder());
  ImGui::SameLine();
  aligned_text(fitted_path(browser.folder().string(), ImGui::GetContentRegionAvail().x),
               colors().muted);
}

// Returns whether a file was double-clicked.
bool draw_entries(FileBrowser& browser, float height) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colors().panel);
  ImGui::BeginChild("entries", {0, std::max(height, px(30))});
  if (browser.entries().empty()) {
    ImGui::SetCursorPos(px(10, 8));
    text("No folders here, and no files of this kind.", colors().muted);
  }
  std::optional<FileBrowser::Entry> clicked;
  bool double_clicked = false;
  draw_visible_rows(browser.entries().size(), [&](std::size_t i) {
    const FileBrowser::Entry& entry = browser.entries()[i];
    const bool selected = entry.name == browser.name;
    if (list_row({entry.name, selected, "", entry.is_folder ? icons::folder : icons::file}))
      clicked = entry;
    double_clicked =
        double_clicked || (selected && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0));
  });
  if (clicked && clicked->is_folder) {
    browser.enter(browser.folder() / clicked->name);
    ImGui::SetScrollY(0);
  } else if (clicked) {
    browser.name = clicked->name;
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();
  return double_clicked;
}

void confirm_choice(AppState& app) {
  app.file_browser->wants_focus = true;
  if (app.file_browser->confirm()) app.accept_chosen_file();
}

void draw_overwrite_prompt(AppState& app) {
  ImGui::AlignTextToFramePadding();
  const std::string name = ellipsized(app.file_browser->path().filename().string(), px(300));
  text(fmt::format("{} exists. Replace it?", name), colors().changed);
  ImGui::Dummy({0, ImGui::GetFrameHeight()});
  // The second lies where Save was, so a double click on Save replaces nothing.
  const auto [replace, keep] =
      button_pair({.label = "Replace", .emphasis = Emphasis::primary}, {.label = "Keep it"});
  if (replace || keep) app.file_browser->confirming_overwrite = false;
  if (replace) app.accept_chosen_file();
}

void draw_footer(AppState& app) {
  FileBrowser& browser = *app.file_browser;
  if (std::exchange(browser.wants_focus, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  const bool entered = ImGui::InputTextWithHint(
      "##name", "A file's name, or a whole path", &browser.name,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  const FileRequest& request = browser.request();
  if (request.show_state_toggle) {
    if (toggle("with state", app.saves_state)) app.saves_state = !app.saves_state;
    ImGui::SameLine();
    aligned_text("Keep the motion, to carry on from this moment");
  } else {
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
  }
  const std::string_view default_label = request.saves ? "Save" : "Open";
  const auto [cancelled, confirmed] =
      button_pair({.label = "Cancel"},
                  {.label = request.button_label.empty() ? default_label : request.button_label,
                   .emphasis = Emphasis::primary,
                   .enabled = !browser.name.empty()});
  if (cancelled) {
    app.file_browser.reset();
  } else if (entered || confirmed) {
    confirm_choice(app);
  }
}

// In the order of the choices of `as`.
constexpr std::array<std::string_view, 4> uses = {
    "A particle at each vertex and a link on each edge. It can be pinned and torn.",
    "A closed skin, full of gas.", "A rigid solid, which keeps its hollows.",
    "A static triangle mesh that everything collides with. It may be concave."};

void draw_choices(MeshImport& import, std::string_view title, std::string_view key) {
  Settings& settings = import.object.settings;
  aligned_text(title, colors().muted);
  ImGui::SameLine(px(90));
  for (const Value& choice : settings.find(key)->choices) {
    const std::string label = key == "unit" ? choice.string() : capitalised(choice.string());
    if (button({.label = label,
                .emphasis = selected_if(settings.value(key) == choice),
                .width = px(key == "as" ? 80 : 46)})) {
      settings.set(key, choice);
      import.last_error.clear();
    }
    ImGui::SameLine(0, px(2));
  }
  ImGui::NewLine();
}

void draw_position_choice(MeshImport& import, const Session& session) {
  aligned_text("Position", colors().muted);
  ImGui::SameLine(px(90));
  const bool kept = import.keeps_position(session);
  for (const bool keep : {true, false}) {
    if (button({.label = keep ? "As in the file" : "In view",
                .emphasis = selected_if(keep == kept),
                .width = px(118)})) {
      import.keep_position = keep;
      import.last_error.clear();
    }
    ImGui::SameLine(0, px(2));
  }
  ImGui::NewLine();
  const std::string_view objection = import.objection_to_file_position(session);
  if (!objection.empty()) footnote(objection);
}

void gestures(std::string_view title, const std::vector<HelpEntry>& entries) {
  heading(title);
  for (const auto& [what, how] : entries) {
    text(what);
    align_right(text_width(how));
    text(how, colors().muted);
  }
  ImGui::Dummy(px(0, 6));
}

void key_entry(const Action& item) {
  text(item.label);
  const float width = std::max(text_width(item.shortcut) + px(10), px(20));
  align_right(width);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(width, ImGui::GetFontSize());
  ImGui::GetWindowDrawList()->AddRectFilled(corner - px(0, 2), corner + size + px(0, 2),
                                            colors().field, px(4));
  paint_text(corner + ImVec2(std::floor((width - text_width(item.shortcut)) / 2), 0), colors().text,
             item.shortcut);
  ImGui::Dummy(size);
}

void keys(std::string_view title, ActionId first, ActionId last) {
  heading(title);
  for (const Action& item : actions()) {
    if (item.id >= first && item.id <= last) key_entry(item);
  }
  ImGui::Dummy(px(0, 6));
}

void draw_columns() {
  ImGui::TableSetupColumn("mouse", ImGuiTableColumnFlags_WidthStretch, 1.45F);
  ImGui::TableSetupColumn("time", ImGuiTableColumnFlags_WidthStretch, 1);
  ImGui::TableSetupColumn("view", ImGuiTableColumnFlags_WidthStretch, 1);
  ImGui::TableSetupColumn("building", ImGuiTableColumnFlags_WidthStretch, 1.15F);
  ImGui::TableNextColumn();
  gestures("In the scene", {{"Use the tool", "Left drag"},
                            {"Select", "Click"},
                            {"Select more", "Ctrl+click"},
                            {"Add an object", "Right click"},
                            {"See the numbers", "Hover"},
                            {"Orbit", "Right drag, or Alt+drag"},
                            {"Pan", "Middle drag, or Shift+drag"},
                            {"Zoom", "Wheel"}});
  gestures("In the panels", {{"Type a value", "Click the number"},
                             {"Reset a setting", "Right click"},
                             {"Explain a setting", "Hover"},
                             {"Make a key slider", "Click its star"},
                             {"Go to a moment", "Click a plot"}});
  for (const AppHooks& hooks : app_hooks()) {
    if (hooks.driver) gestures(hooks.driver->help_title, hooks.driver->help);
  }
  ImGui::TableNextColumn();
  keys("Time", ActionId::play, ActionId::faster);
  keys("Tools", ActionId::grab, ActionId::plots);
  ImGui::TableNextColumn();
  keys("View", ActionId::frame, ActionId::smaller);
  keys("Files", ActionId::new_scene, ActionId::quit);
  keys("Help", ActionId::manual, ActionId::help);
  ImGui::TableNextColumn();
  keys("Building", ActionId::undo, ActionId::details);
  keys("Presenting", ActionId::present, ActionId::next_scene);
}

}  // namespace

void draw_question(AppState& app) {
  const Scope dialog = begin_dialog("question", app.question.has_value(), px(480, 0));
  if (!dialog || !app.question) return;
  const Question& question = *app.question;
  heading(ellipsized(question.title, ImGui::GetContentRegionAvail().x));
  paragraph(question.text, colors().muted);
  ImGui::Dummy(px(0, 10));
  // The first answer is the one that destroys something, so it stands apart.
  const float width = px(100);
  const auto others = static_cast<float>(question.answers.size() - 1);
  std::string chosen;
  for (std::size_t i = 0; i < question.answers.size(); ++i) {
    if (i == 1) align_right(others * width + (others - 1) * ImGui::GetStyle().ItemSpacing.x);
    if (i > 1) ImGui::SameLine();
    const std::string& label = question.answers[i].label;
    const Emphasis emphasis =
        i + 1 == question.answers.size() ? Emphasis::primary : Emphasis::plain;
    if (button({.label = label, .emphasis = emphasis, .width = width})) chosen = label;
  }
  if (!chosen.empty()) app.answer(chosen);
}

void draw_file_picker(AppState& app) {
  const Scope dialog = begin_dialog("files", app.file_browser.has_value(), px(600, 460));
  if (!dialog) return;
  FileBrowser& browser = *app.file_browser;
  if (ImGui::IsWindowAppearing()) {
    browser.confirming_overwrite = false;
    browser.wants_focus = true;
  }
  heading(browser.request().title);
  ImGui::BeginDisabled(browser.confirming_overwrite);
  draw_path_bar(browser);
  const std::string error = browser.error.substr(0, 600);
  const ImVec2 available = ImGui::GetContentRegionAvail();
  const float error_height =
      error.empty() ? 0 : ImGui::CalcTextSize(error.c_str(), nullptr, false, available.x).y + px(6);
  const bool double_clicked =
      draw_entries(browser, available.y - error_height - 2 * ImGui::GetFrameHeightWithSpacing());
  ImGui::EndDisabled();
  if (!error.empty()) paragraph(error, colors().error);
  browser.confirming_overwrite ? draw_overwrite_prompt(app) : draw_footer(app);
  if (double_clicked && app.file_browser) confirm_choice(app);
}

void draw_import_dialog(AppState& app) {
  const bool open = app.mesh_import != nullptr && !app.file_browser;
  const Scope dialog = begin_dialog("import", open, px(470, 420));
  if (!dialog) return;
  MeshImport& import = *app.mesh_import;
  const std::filesystem::path file = import.object.settings.text("file");
  heading(ellipsized("Import " + file.filename().string(), px(400)));
  draw_choices(import, "Use as", "as");
  footnote(uses.at(import.object.settings.choice("as")));
  draw_choices(import, "Unit", "unit");
  draw_choices(import, "Up axis", "up");
  draw_position_choice(import, app.session);
  separator();

  const std::string invalid = import.validation_error();
  const std::string& error = invalid.empty() ? import.last_error : invalid;
  ImGui::BeginChild("report", {0, -ImGui::GetFrameHeightWithSpacing()});
  if (!error.empty()) paragraph(error, colors().error);
  const std::vector<std::string> report = import.report();
  paragraph(report.front());
  for (const std::string& line : std::span(report).subspan(1)) footnote(capitalised(line) + ".");
  ImGui::EndChild();

  ImGui::Dummy({0, ImGui::GetFrameHeight()});
  const auto [cancelled, confirmed] =
      button_pair({.label = "Cancel"},
                  {.label = "Import", .emphasis = Emphasis::primary, .enabled = invalid.empty()});
  if (confirmed) finish_import(app);
  if (cancelled) app.mesh_import.reset();
}

void draw_help(AppState& app) {
  const Scope dialog = begin_dialog("help", app.help_open, px(1080, 664));
  if (!dialog) return;
  aligned_text("Taut " TAUT_VERSION, colors().muted);
  ImGui::SameLine(0, px(16));
  action_button(app, ActionId::manual, {.label = "Open the manual"});
  align_right(px(28));
  if (icon_button(icons::close, "Close the help", "Esc")) app.help_open = false;
  const StyleScope padding(ImGuiStyleVar_CellPadding, px(16, 0));
  if (ImGui::BeginTable("columns", 4, ImGuiTableFlags_BordersInnerV)) {
    draw_columns();
    ImGui::EndTable();
  }
}

}  // namespace taut::app
