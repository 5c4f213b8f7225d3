#include "app/panels/file_picker.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/widgets/buttons.hpp"
#include "app/widgets/text.hpp"

namespace taut::app {
namespace {

// The end of a path says more than its start.
std::string fitted_path(std::string path, float width) {
  while (text_width(path) > width) {
    const std::size_t slash = path.find('/', std::string_view("…/").size());
    if (slash == std::string::npos) break;
    path = "…" + path.substr(slash);
  }
  return fitted(path, width);
}

void draw_place(FileChoice& choice) {
  if (icon_button(Icon::up, "Up one folder")) choice.enter(choice.folder().parent_path());
  ImGui::SameLine(0, px(2));
  if (button({.label = "Home", .emphasis = Emphasis::quiet})) choice.enter(home_folder());
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  text(fitted_path(choice.folder().string(), ImGui::GetContentRegionAvail().x), colors().muted);
}

// Returns whether a file was double-clicked.
bool draw_entries(FileChoice& choice, float height) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colors().panel);
  ImGui::BeginChild("entries", {0, std::max(height, px(30))});
  if (choice.entries().empty()) {
    ImGui::SetCursorPos(px(10, 8));
    text("No folders here, and no files of this kind.", colors().muted);
  }
  std::optional<FileChoice::Entry> clicked;
  bool twice = false;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(choice.entries().size()), ImGui::GetFrameHeight() + px(1));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const FileChoice::Entry& entry = choice.entries()[i];
      const bool selected = entry.name == choice.name;
      if (list_row({entry.name, selected, "", entry.is_folder ? Icon::folder : Icon::file}))
        clicked = entry;
      twice = twice || (selected && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0));
    }
  }
  if (clicked && clicked->is_folder) {
    choice.enter(choice.folder() / clicked->name);
    ImGui::SetScrollY(0);
  } else if (clicked) {
    choice.name = clicked->name;
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();
  return twice;
}

}  // namespace

void FilePicker::confirm(Desk& desk) {
  const FileChoice::Outcome outcome = desk.file_choice->confirm();
  asking_ = outcome == FileChoice::Outcome::would_replace;
  wants_focus_ = true;
  if (outcome == FileChoice::Outcome::chosen) desk.use_chosen_file();
}

void FilePicker::draw_question(Desk& desk) {
  ImGui::AlignTextToFramePadding();
  const std::string name = fitted(desk.file_choice->path().filename().string(), px(300));
  text(fmt::format("{} exists. Replace it?", name), colors().changed);
  ImGui::Dummy({0, ImGui::GetFrameHeight()});
  align_right(2 * px(84) + px(8));
  if (button({.label = "Replace", .emphasis = Emphasis::primary, .width = px(84)})) {
    asking_ = false;
    desk.use_chosen_file();
  }
  // This one lies where Save was, so a double click on Save replaces nothing.
  ImGui::SameLine();
  if (button({.label = "Keep it", .width = px(84)})) asking_ = false;
}

void FilePicker::draw_foot(Desk& desk) {
  FileChoice& choice = *desk.file_choice;
  const bool saving = choice.purpose() == FileChoice::Purpose::save;
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  bool confirmed = ImGui::InputTextWithHint(
      "##name", "A file's name, or a whole path", &choice.name,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  const FileRequest& request = desk.file_request();
  if (request.offers_state) {
    if (toggle("with state", desk.saves_state)) desk.saves_state = !desk.saves_state;
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text("Keep the motion, to carry on from this moment");
  } else {
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
  }
  align_right(2 * px(84) + px(8));
  const bool cancelled = button({.label = "Cancel", .width = px(84)});
  ImGui::SameLine();
  const std::string_view usual_verb = saving ? "Save" : "Open";
  confirmed |= button({.label = request.verb.empty() ? usual_verb : request.verb,
                       .emphasis = Emphasis::primary,
                       .enabled = !choice.name.empty(),
                       .width = px(84)});
  if (cancelled) {
    desk.file_choice.reset();
  } else if (confirmed) {
    confirm(desk);
  }
}

void FilePicker::draw(Desk& desk) {
  if (!begin_dialog("files", desk.file_choice.has_value(), px(600, 460))) return;
  if (ImGui::IsWindowAppearing()) {
    asking_ = false;
    wants_focus_ = true;
  }
  FileChoice& choice = *desk.file_choice;
  heading(desk.file_request().title);
  ImGui::BeginDisabled(asking_);
  draw_place(choice);
  const std::string problem = choice.problem.substr(0, 600);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float problem_height =
      problem.empty() ? 0 : ImGui::CalcTextSize(problem.c_str(), nullptr, false, room.x).y + px(6);
  const bool double_clicked =
      draw_entries(choice, room.y - problem_height - 2 * ImGui::GetFrameHeightWithSpacing());
  ImGui::EndDisabled();
  if (!problem.empty()) paragraph(problem, colors().error);
  asking_ ? draw_question(desk) : draw_foot(desk);
  if (double_clicked && desk.file_choice) confirm(desk);
  ImGui::EndPopup();
}

}  // namespace taut::app
