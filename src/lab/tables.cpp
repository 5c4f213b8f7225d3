#include "lab/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/text.hpp"

namespace taut {
namespace {

using TableRow = std::vector<std::string>;

TableRow row_of(const Comparison& comparison, std::size_t index) {
  const Pane& pane = comparison.pane(index);
  const PaneStats stats = pane.stats();
  std::string label = comparison.label(index);
  if (pane.blow_up())
    label += fmt::format(" (blew up at {} s)", format_decimal(pane.blow_up()->time));
  return {label,
          pane.scene().world.text("solver"),
          format_decimal(1e3 * pane.world().settings.timestep),
          std::to_string(pane.world().substeps()),
          std::to_string(pane.world().settings.iterations),
          format_decimal(1e3 * stats.step_seconds),
          format_decimal(100 * stats.stretch),
          format_decimal(100 * stats.worst_stretch),
          format_decimal(stats.energy),
          format_decimal(stats.energy_change)};
}

std::vector<TableRow> rows_of(const Comparison& comparison) {
  std::vector<TableRow> rows{{"pane", "solver", "timestep (ms)", "substeps", "iterations",
                              "time per step (ms)", "stretch (%)", "worst (%)", "energy (J)",
                              "change (J)"}};
  for (std::size_t i = 0; i < comparison.size(); ++i) rows.push_back(row_of(comparison, i));
  return rows;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\|*_`<[").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return escaped;
}

// Labels change as sliders move and may be equal, so a pane is identified by its number, from 1.
CsvRow begin_row(const Comparison& comparison, std::size_t pane, double time, CsvStyle style) {
  CsvRow row = style.row();
  row.number(time);
  if (comparison.size() > 1) row.number(static_cast<double>(pane + 1));
  return row;
}

// Blank where the history had no room for an object at this step.
void add_recorded(CsvRow& row, const History& history, MeasureId id, std::int64_t step) {
  const std::span<const History::Row> rows = history.rows(id.object);
  const auto found = std::ranges::lower_bound(rows, step, {}, &History::Row::step);
  found != rows.end() && found->step == step ? row.number(found->reading[id.quantity])
                                             : row.blank();
}

// In the order of Phase.
constexpr auto phase_rows = std::to_array<ProfileRow>({
    {"Setup", "Graph colouring and finding islands: at the start, and after an edit or a tear."},
    {"Links", "Distance constraints, attachments, limits, and solver work in no other phase."},
    {"Bending", "Dihedral bending of cloth, and the bending of ropes."},
    {"Direct solve", "Ropes, nets, and whatever iterations would serve too slowly."},
    {"Error control", "Measuring the error of a step, and choosing the substeps of the next."},
    {"Solids", "The stresses in the cells of solids."},
    {"Rods", "Stretching, bending and twisting rods."},
    {"Liquids", "The neighbour search, the pressure and the viscosity of water."},
    {"Gas", "The pressure in balloons and rings."},
    {"Air", "Drag, wind and lift."},
    {"Boundaries", "Particles against planes, terrain and the bounds."},
    {"Broad phase", "Finding contact candidates for particles, links and triangles."},
    {"Narrow phase", "Computing those candidates' separations in each substep, to make contacts."},
    {"Contact solver", "The normal and friction impulses of those contacts."},
    {"Body collision", "Finding the contacts of bodies with each other and with the ground."},
    {"Bodies", "Solving their contacts and joints, and integrating them."},
    {"Graphics card", "Its kernels and transfers, and the bodies that take turns with it."},
    {"Integration", "Gravity, damping and integrating the particles."},
    {"Tearing", "Finding overloaded links, and splitting the mesh there."},
    {"Blow-up guard", "Copying the state before the step, and checking the one after it."},
    {"Timeline", "Storing keyframes of the state, for rewinding."},
    {"Measures", "Energy, stretch and the rest, for the plots."},
    {"Draw list", "Turning the world into triangles, lines and points."},
    {"Rendering", "Submitting those to OpenGL. A software driver may also draw them here."},
    {"Panels", "Laying out the panels and handling input."},
    {"Buffer swap", "Drawing the panels, and waiting for the driver and the screen."},
});
static_assert(phase_rows.size() == static_cast<std::size_t>(Phase::none));

ProfileSection section_of(const Profile& profile, ProfileRow total, Phase first, Phase end,
                          std::int64_t count) {
  ProfileSection section{.total = total};
  if (count == 0) return section;
  for (auto i = static_cast<std::size_t>(first); i < static_cast<std::size_t>(end); ++i) {
    const auto [seconds, parallel_seconds] = profile.phases.at(i);
    if (seconds == 0) continue;
    ProfileRow& row = section.rows.emplace_back(phase_rows.at(i));
    row.seconds = seconds / static_cast<double>(count);
    row.parallel_fraction = parallel_seconds / seconds;
    section.total.seconds += row.seconds;
  }
  for (ProfileRow& row : section.rows) {
    row.fraction = row.seconds / section.total.seconds;
    section.total.parallel_fraction += row.fraction * row.parallel_fraction;
  }
  section.total.fraction = 1;
  return section;
}

}  // namespace

std::string comparison_table(const Comparison& comparison) {
  std::vector<TableRow> rows = rows_of(comparison);
  for (TableRow& row : rows) row[0] = markdown_text(row[0]);
  const std::string_view note = timing_note(comparison);
  return markdown_table(rows, 2) + (note.empty() ? "" : fmt::format("\n{}\n", note));
}

std::string comparison_csv(const Comparison& comparison, CsvStyle style) {
  std::string table;
  for (const TableRow& row : rows_of(comparison)) {
    CsvRow cells = style.row();
    for (const std::string& cell : row) {
      const bool is_label = &cell == row.data();
      const std::optional<double> number = is_label ? std::nullopt : parse_number(cell);
      number ? cells.number(*number) : cells.text(cell);
    }
    table += cells.line();
  }
  return table;
}

bool is_vectorised(const Pane& pane) {
  return pane.world().settings.solver == Method::xpbd;
}

std::string_view timing_note(const Comparison& comparison) {
  const std::span<const Pane> panes = comparison.panes();
  if (panes.front().world().topology->links.empty() || std::ranges::all_of(panes, is_vectorised) ||
      std::ranges::none_of(panes, is_vectorised)) {
    return {};
  }
  return "Only XPBD is vectorised and threaded, so the times compare the implementations as well "
         "as the methods.";
}

std::string format_percent(double ratio) {
  return format_decimal(100 * ratio) + '%';
}

MeasureCsv::MeasureCsv(const Comparison& comparison, std::vector<MeasureId> columns, CsvStyle style)
    : comparison_(&comparison), columns_(std::move(columns)), style_(style) {
  if (columns_.empty()) columns_ = default_columns(*comparison.pane(0).world().topology);
}

std::string MeasureCsv::header() const {
  const Topology& topology = *comparison_->pane(0).world().topology;
  CsvRow row = style_.row();
  row.text(style_.heading("t", "s"));
  if (comparison_->size() > 1) row.text("pane");
  for (const MeasureId id : columns_)
    row.text(style_.heading(measure_path(topology, id), measure_unit(topology, id)));
  return row.line();
}

std::string MeasureCsv::current_rows() const {
  std::string lines;
  for (std::size_t i = 0; i < comparison_->size(); ++i) {
    const Pane& pane = comparison_->pane(i);
    if (pane.blow_up()) continue;
    CsvRow row = begin_row(*comparison_, i, pane.sandbox().time(), style_);
    for (const MeasureId id : columns_) row.number(pane.readings()[id]);
    lines += row.line();
  }
  return lines;
}

std::string MeasureCsv::whole_history() const {
  struct RowKey {
    double time;
    std::size_t pane;
    std::int64_t step;
  };
  std::vector<RowKey> keys;
  for (std::size_t i = 0; i < comparison_->size(); ++i) {
    const Pane& pane = comparison_->pane(i);
    for (const History::Row& row : pane.history().rows(whole_world)) {
      if (row.step <= pane.sandbox().steps()) keys.push_back({row.time, i, row.step});
    }
  }
  std::ranges::stable_sort(keys, {}, &RowKey::time);

  std::string table = header();
  for (const auto& [time, pane, step] : keys) {
    CsvRow row = begin_row(*comparison_, pane, time, style_);
    for (const MeasureId id : columns_)
      add_recorded(row, comparison_->pane(pane).history(), id, step);
    table += row.line();
  }
  return table;
}

ProfileSection step_section(const Profile& profile) {
  return section_of(profile, {"A step", "Of one pane, by the wall clock."}, Phase::setup,
                    Phase::draw_list, profile.steps);
}

ProfileSection frame_section(const Profile& profile) {
  return section_of(profile, {"A frame", "Drawing it, without its steps."}, Phase::draw_list,
                    Phase::none, profile.frames);
}

std::string profile_table(const ProfileSection& step, const ProfileSection& frame) {
  // The header's spaces keep the widths the same from run to run.
  std::vector<TableRow> rows{{"phase            ", "       ms", "share", "parallel"}};
  const auto add = [&](const ProfileRow& row, std::string indent) {
    rows.push_back({indent.append(row.name), fmt::format("{:.4f}", 1e3 * row.seconds),
                    fmt::format("{:.0f}%", 100 * row.fraction),
                    fmt::format("{:.0f}%", 100 * row.parallel_fraction)});
  };
  for (const ProfileSection* section : {&step, &frame}) {
    if (!section->rows.empty()) add(section->total, "");
    for (const ProfileRow& row : section->rows) add(row, "  ");
  }
  return markdown_table(rows, 1);
}

}  // namespace taut
