#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

constexpr std::array<std::pair<Size, std::string_view>, 9> preset_sizes{
    {{{480, 270}, "small"},
     {{640, 360}, "360p"},
     {{1280, 720}, "720p"},
     {{1920, 1080}, "1080p"},
     {{3840, 2160}, "4K"},
     {{7680, 4320}, "8K"},
     {{1024, 768}, "4:3"},
     {{1080, 1080}, "square"},
     {{1080, 1920}, "upright"}}};

// Starts a row, and returns the width that is left for its control.
float row(std::string_view label) {
  aligned_text(label);
  ImGui::SameLine(px(104));
  return ImGui::GetContentRegionAvail().x;
}

void toggle_row(std::string_view label, bool& on, std::string_view help) {
  if (toggle(label, on)) on = !on;
  tooltip(help);
  ImGui::SameLine();
  aligned_text(label);
}

double number(std::string_view name, const Setting& setting, double value, float width) {
  const std::optional<Value> entered = number_field(name, setting, value, width);
  if (!entered || !entered->is_number()) return value;
  return std::clamp(entered->number(), setting.valid.low, setting.valid.high);
}

void draw_formats(Exporter& exporter) {
  constexpr std::size_t columns = 3;
  const float width = equal_width(columns, px(4));
  for (std::size_t i = 0; i < export_formats().size(); ++i) {
    if (i % columns != 0) ImGui::SameLine(0, px(4));
    if (button({.label = export_formats()[i].label,
                .emphasis = i == exporter.choices.format ? Emphasis::selected : Emphasis::plain,
                .width = width})) {
      exporter.set_format(i);
    }
  }
  footnote(exporter.format().help);
}

void draw_size(Size& size) {
  static const Setting side{.key = "side",
                            .kind = Kind::integer,
                            .valid = {16, max_picture_side},
                            .slider = {16, max_picture_side},
                            .logarithmic = true};
  const auto name = [](Size of) { return fmt::format("{} × {}", of.width, of.height); };
  const float width = row("Size");
  if (const Scope popup = begin_dropdown("export size", name(size), width)) {
    for (const auto& [preset, nickname] : preset_sizes) {
      if (menu_row({name(preset), preset == size, nickname, icons::none, px(170)})) size = preset;
    }
  }
  const float half = std::floor((row("Or exactly") - px(4)) / 2);
  size.width = static_cast<int>(number("export width", side, size.width, half));
  ImGui::SameLine(0, px(4));
  size.height = static_cast<int>(number("export height", side, size.height, half));
}

void draw_contents(Exporter& exporter) {
  ExportChoices& choices = exporter.choices;
  const ExportFormat& format = exporter.format();
  if (!format.animated())
    toggle_row("With the panels", choices.panels, "The whole window, laid out at this size.");
  if (exporter.with_panels()) return;
  if (format.can_be_transparent)
    toggle_row("Transparent", choices.image.transparent, "No background. Shadows stay.");
  if (format.animated())
    toggle_row("Pointer", choices.image.pointer, "Show where you grab, cut and click.");
  toggle_row("Selection", choices.image.selection,
             "Keep its marks, and the arrows of the forces on it.");
  toggle_row("Pane labels", choices.image.labels,
             "The panes' names and figures, and the energy bars.");
  toggle_row("Legend", choices.image.legend, "The keys to colours, arrows and lengths.");
  toggle_row("Plot", choices.plot, "The first plot, or else the energy, under the scene.");
}

void dropdown_row(std::string_view label, std::initializer_list<double> values, double limit,
                  std::string_view unit, double& chosen) {
  const auto name = [&](double value) { return fmt::format("{}{}", value, unit); };
  const Scope popup = begin_dropdown(label, name(chosen), row(label));
  if (!popup) return;
  for (const double value : values) {
    if (value <= limit && menu_row({name(value), value == chosen, "", icons::none, px(150)}))
      chosen = value;
  }
}

void draw_timing(Exporter& exporter) {
  static const Setting time_setting{
      .key = "time", .unit = "s", .valid = {0, 1e9}, .slider = {0, 60}};
  ExportChoices& choices = exporter.choices;
  dropdown_row("Frame rate", {10, 15, 20, 24, 25, 30, 50, 60, 120}, exporter.format().fps_limit,
               " frames/s", choices.fps);
  dropdown_row("Video speed", {0.05, 0.1, 0.25, 0.5, 1, 2, 4}, infinity, "×", choices.speed);
  const float half = std::floor((row("Range, in s") - px(4)) / 2);
  const std::string_view help =
      "Or drag its ends on the timeline. Past the timeline's end, the scene runs on by itself.";
  choices.range.low = number("export from", time_setting, choices.range.low, half);
  tooltip(help);
  ImGui::SameLine(0, px(4));
  choices.range.high = number("export to", time_setting, choices.range.high, half);
  tooltip(help);
}

void draw_destination(AppState& app) {
  const std::filesystem::path path = app.exporter.destination(app.session);
  const float width = row("File");
  const std::string full_name = path.string();
  if (button({.label = ellipsized(path.filename().string(), width - px(16)),
              .help = full_name,
              .width = width})) {
    FileRequest request{.saves = true,
                        .title = "Export to",
                        .name = path.filename().string(),
                        .folder = path.parent_path(),
                        .button_label = "Choose",
                        .on_chosen = [](AppState& to, const std::filesystem::path& chosen) {
                          to.exporter.choices.path = chosen;
                        }};
    const std::string_view extension = app.exporter.format().extension;
    if (!extension.empty()) request.extensions.emplace_back(extension);
    app.choose_file(std::move(request));
  }
  probe_item("export file");
}

void draw_export_buttons(Exporter& exporter, bool enabled) {
  const float width = ImGui::GetContentRegionAvail().x;
  const bool animated = exporter.format().animated();
  const float each = animated ? std::floor((width - px(6)) / 2) : width;
  if (animated) {
    if (button({.label = "Record live",
                .icon = icons::record,
                .enabled = enabled,
                .help = "Record from now until you stop, with all that you do.",
                .shortcut = "F9",
                .width = each})) {
      exporter.start(Exporter::Source::live);
    }
    ImGui::SameLine(0, px(6));
  }
  if (button({.label = animated ? "Export range" : "Export now",
              .emphasis = Emphasis::primary,
              .enabled = enabled,
              .width = each})) {
    exporter.start(Exporter::Source::timeline);
  }
}

}  // namespace

void draw_export_panel(AppState& app, const Rect& area) {
  Exporter& exporter = app.exporter;
  const Scope panel = begin_panel("export", area, colors().panel, px(12, 8));
  ImGui::AlignTextToFramePadding();
  heading("Export");
  align_right(px(28));
  if (icon_button(icons::close, "Close the export panel", "Esc")) exporter.open = false;
  draw_formats(exporter);
  const ExportFormat& format = exporter.format();
  const std::string reason =
      format.unavailable_reason != nullptr ? format.unavailable_reason() : "";
  if (!reason.empty()) paragraph(reason, colors().error);
  separator();
  if (format.rendered) draw_size(exporter.size());
  if (format.animated()) draw_timing(exporter);
  draw_destination(app);
  if (format.rendered) draw_contents(exporter);
  separator();
  draw_export_buttons(exporter, reason.empty());
}

Rect draw_crop(const AppState& app, const Rect& viewport) {
  const std::optional<Size> crop = app.exporter.crop(app.session);
  const double margin = px(26);
  if (!crop || std::min(viewport.width, viewport.height) < 4 * margin) return viewport;
  const Size full = app.exporter.image_options(app.session).size;
  const double fit = std::min((viewport.width - margin) / full.width,
                              (viewport.height - 2 * margin) / full.height);
  const auto side = [&](int pixels) { return std::max(1.0, std::round(fit * pixels)); };
  const Vec2 size(side(full.width), side(full.height));
  const Vec2 corner = floor(viewport.center() - size / 2.0);
  const Rect inside{corner.x, corner.y, size.x, side(crop->height)};

  ImDrawList* list = ImGui::GetBackgroundDrawList();
  const ImU32 color = app.exporter.is_recording() ? colors().error : colors().accent;
  list->AddRect(to_imgui(corner) - px(2, 2), to_imgui(corner + size) + px(2, 2), color, 0, 0,
                px(2));
  const std::string caption = fmt::format("{} × {}", full.width, full.height);
  list->AddText(to_imgui(corner) - px(0, 22), colors().muted, caption.c_str());
  if (*crop != full) {
    const char* note = "The plot goes here";
    const Vec2 middle(inside.center().x, (inside.bottom() + corner.y + size.y) / 2);
    list->AddText(to_imgui(floor(middle - Vec2(text_width(note) / 2, px(8)))), colors().muted,
                  note);
  }
  return inside;
}

void draw_export_progress(AppState& app) {
  Exporter& exporter = app.exporter;
  const Recording& recording = *exporter.recording();
  ImGui::AlignTextToFramePadding();
  if (exporter.is_recording()) {
    const bool paused = app.session.playback.paused();
    text(fmt::format("{} {:.1f} s", paused ? "Paused at" : "Recording", recording.seconds()),
         colors().error);
    ImGui::SameLine(px(140));
    if (button({.label = "Stop and save", .emphasis = Emphasis::primary, .shortcut = "F9"}))
      exporter.stop(app.session);
  } else {
    text(fmt::format("Exporting {:.0f}%", 100 * recording.progress()));
    ImGui::SameLine(px(130));
    progress_bar(recording.progress());
  }
  ImGui::SameLine();
  if (button({.label = "Cancel", .help = "Stop, and keep nothing."})) exporter.cancel();
}

void draw_export_range(Session& session, Range& range, ImVec2 start, float length) {
  const double first = session.comparison.earliest().time();
  const double span = session.comparison.latest().time() - first;
  if (span <= 0) return;
  const auto position_at = [&](double time) {
    return start +
           ImVec2(length * static_cast<float>(std::clamp((time - first) / span, 0., 1.)), 0);
  };
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(position_at(range.low) - px(0, 9), position_at(range.high) + px(0, 9),
                      with_alpha(colors().changed, 0.25F));
  // Each handle lies outside the range, so both can be reached however short it is.
  for (const auto& [name, end, offset] : {std::tuple{"range start", &range.low, -px(9)},
                                          std::tuple{"range end", &range.high, 0.0F}}) {
    ImGui::SetCursorScreenPos(position_at(*end) + ImVec2(offset, -px(11)));
    ImGui::InvisibleButton(name, px(9, 22));
    probe_item(name);
    list->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), colors().changed, px(3));
    if (ImGui::IsItemHovered() || ImGui::IsItemActive())
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) continue;
    const float x = ImGui::GetIO().MousePos.x - offset - px(9) / 2 - start.x;
    const double time = first + span * std::clamp(x / length, 0.0F, 1.0F);
    *end = std::round(100 * time) / 100;
    if (range.low > range.high) range = {*end, *end};
    session.playback.seek_time(session.comparison, *end);
  }
}

}  // namespace taut::app
