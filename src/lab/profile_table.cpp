#include "lab/profile_table.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

namespace taut {
namespace {

// In the order of Phase.
constexpr auto phase_rows = std::to_array<ProfileRow>({
    {"Preparing", "Colouring links and finding chains: at the start, and after an edit or a tear."},
    {"Links", "Cloth, skins, springs, ties and limits: all that the solver does itself."},
    {"Bending", "The hinges of sheets, and the stiffness of ropes."},
    {"Chains", "Ropes and small nets, each solved as a whole."},
    {"Gas", "The pressure in balloons and rings."},
    {"Air", "Drag, wind and lift."},
    {"Walls", "Particles against planes, terrain and the bounds."},
    {"Contact search", "Finding the particles, links and triangles that may soon touch anything."},
    {"Contact gaps", "Measuring those pairs in each substep, to see which do."},
    {"Contact solving", "The pushes and the friction where they touch."},
    {"Body search", "Finding the contacts of bodies with each other and with the ground."},
    {"Bodies", "Their contacts, joints and motion."},
    {"Motion", "Gravity, damping and moving the particles."},
    {"Tearing", "Watching for overloaded links, and splitting what they held."},
    {"Blow-up guard", "Keeping the state before the step, and checking the one after it."},
    {"Timeline", "Keeping a copy of the run now and then, to rewind to."},
    {"Measures", "Energy, stretch and the rest, for the plots."},
    {"Draw list", "Turning the world into triangles, lines and points."},
    {"Rendering", "Handing those to OpenGL. A software driver may also draw them here."},
    {"Panels", "Laying out the panels and answering the mouse."},
    {"To the screen", "Drawing the panels, and waiting for the driver and the screen."},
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
    row.parallel_share = parallel_seconds / seconds;
    section.total.seconds += row.seconds;
  }
  for (ProfileRow& row : section.rows) {
    row.share = row.seconds / section.total.seconds;
    section.total.parallel_share += row.share * row.parallel_share;
  }
  section.total.share = 1;
  return section;
}

std::string profile_line(const ProfileRow& row, std::string_view indent) {
  return fmt::format("| {:<17} | {:>9.4f} | {:>4.0f}% | {:>7.0f}% |\n",
                     fmt::format("{}{}", indent, row.name), 1e3 * row.seconds, 100 * row.share,
                     100 * row.parallel_share);
}

}  // namespace

ProfileSection step_section(const Profile& profile) {
  return section_of(profile, {"A step", "Of one pane, by the wall clock."}, Phase::preparing,
                    Phase::draw_list, profile.steps);
}

ProfileSection frame_section(const Profile& profile) {
  return section_of(profile, {"A frame", "Drawing it, without its steps."}, Phase::draw_list,
                    Phase::none, profile.frames);
}

std::string profile_table(const ProfileSection& step, const ProfileSection& frame) {
  std::string table =
      "| phase             |        ms | share | parallel |\n"
      "| ----------------- | --------: | ----: | -------: |\n";
  for (const ProfileSection* section : {&step, &frame}) {
    if (section->rows.empty()) continue;
    table += profile_line(section->total, "");
    for (const ProfileRow& row : section->rows) table += profile_line(row, "  ");
  }
  return table;
}

}  // namespace taut
