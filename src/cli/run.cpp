#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/errors.hpp"
#include "io/json.hpp"
#include "lab/balance.hpp"
#include "lab/comparison.hpp"
#include "lab/tables.hpp"
#include "physics/gpu_solver.hpp"
#include "physics/queries.hpp"

namespace taut {
namespace {

Value summarize_measure(const Pane& pane, MeasureId id) {
  const double value = pane.readings()[id];
  Series series = pane.history().series(id);
  // Where the history has no room for the object, the present value is all that is known.
  if (series.empty()) series.push_back({pane.sandbox().time(), value});
  const auto statistic = [&](SeriesStatistic which) { return statistic_of(series, which); };
  return Value::Map{{"value", value},
                    {"start", series.front().value},
                    {"min", statistic(SeriesStatistic::min)},
                    {"max", statistic(SeriesStatistic::max)},
                    {"mean", statistic(SeriesStatistic::mean)},
                    {"amplitude", statistic(SeriesStatistic::amplitude)},
                    {"period", statistic(SeriesStatistic::period)},
                    {"unit", std::string(measure_unit(*pane.world().topology, id))}};
}

Value::Map summarize_pane(const Pane& pane, std::span<const MeasureId> measures) {
  const World& world = pane.world();
  const Reading& reading = pane.readings().world;
  const bool is_on_gpu = world.settings.backend == Backend::gpu && pane.gpu_fallback().empty();
  Value::Map summary{{"time", pane.sandbox().time()},
                     {"steps", static_cast<double>(pane.sandbox().steps())},
                     {"substeps", world.substeps()},
                     {"backend", is_on_gpu ? "gpu" : "cpu"},
                     {"hash", fmt::format("{:016x}", hash_motion(world.state))},
                     {"particles", static_cast<double>(world.topology->particles.size())},
                     {"links", static_cast<double>(world.topology->links.size())},
                     {"bodies", static_cast<double>(world.topology->bodies.size())},
                     {"asleep", static_cast<double>(
                                    std::ranges::count_if(world.state.bodies, &BodyState::asleep))},
                     {"energy", reading[Quantity::energy]},
                     {"stretch", reading[Quantity::stretch]},
                     {"worst_stretch", reading[Quantity::worst_stretch]}};
  if (!pane.gpu_fallback().empty()) summary.emplace_back("fallback", pane.gpu_fallback());
  if (const std::string device = gpu_device_name(world); !device.empty())
    summary.emplace_back("device", device);
  Value::List misses;
  for (const SolverMiss& miss : pane.worst_misses()) {
    Value::Map entry{{"object", world.topology->objects[miss.object].name},
                     {"cannot_fit", miss.cannot_fit},
                     {"link_error", miss.strain}};
    if (!miss.cannot_fit) entry.emplace_back("over_bound", miss.over_bound);
    if (miss.softening > 1) entry.emplace_back("too_soft", miss.softening);
    misses.emplace_back(entry);
  }
  if (!misses.empty()) summary.emplace_back("misses", misses);
  Value::Map chosen;
  for (const MeasureId id : measures) {
    chosen.emplace_back(measure_path(*world.topology, id), summarize_measure(pane, id));
  }
  if (!chosen.empty()) summary.emplace_back("measures", chosen);
  return summary;
}

// What `run` prints: the first pane's results, and a list of all panes' if there are several.
Value summarize(const Comparison& comparison, std::span<const MeasureId> measures) {
  Value::Map summary = summarize_pane(comparison.pane(0), measures);
  if (comparison.size() == 1) return summary;

  Value::List panes;
  for (std::size_t i = 0; i < comparison.size(); ++i) {
    const Pane& pane = comparison.pane(i);
    Value::Map entry = summarize_pane(pane, measures);
    entry.insert(entry.begin(), {{"label", comparison.label(i)},
                                 {"solver", pane.scene().world.text("solver")},
                                 {"iterations", pane.world().settings.iterations}});
    if (pane.blow_up()) entry.emplace_back("blew_up", pane.blow_up()->message());
    panes.emplace_back(entry);
  }
  summary.emplace_back("panes", panes);
  return summary;
}

// A batch run never rewinds, and records the measure history only if an output reads it.
Comparison open_comparison(const RunCommand& command) {
  Scene scene = open_scene(command.scene);
  const bool shows_pane_stats =
      !command.table.empty() ||
      ((!command.png.empty() || command.video.any()) && !scene.compare.empty());
  const bool needs_history = shows_pane_stats || !command.measures.empty() ||
                             !command.plot.empty() || command.video.with_plot ||
                             command.video.panels;
  return Comparison(
      std::move(scene),
      {.timeline_bytes = 0, .history_bytes = needs_history ? 4 * default_history_bytes : 0});
}

std::vector<MeasureId> find_measures(const RunCommand& command, Comparison& comparison) {
  std::vector<MeasureId> ids;
  for (const std::string& text : command.measures) {
    with_error_prefix(comparison.scene().source + ": --measure ", [&] {
      const std::string path = parse_sweep_measure(text).path;  // the summary has every statistic
      const MeasureId id = find_measure(*comparison.pane(0).world().topology, path);
      if (std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
      comparison.prioritize(id.object);
    });
  }
  return ids;
}

void balance(Comparison& comparison, std::string_view goal, const Interrupts& interrupts) {
  constexpr double max_seconds = 60;
  if (comparison.size() == 1) {
    throw InputError("--balance needs two panes or more; add --compare or --pane");
  }
  Balancer balancer(comparison,
                    goal == "time" ? BalanceGoal::equal_time : BalanceGoal::equal_stretch, 0,
                    max_seconds);
  ProgressLine progress("Balancing");
  while (!balancer.work(0.05)) {
    interrupts.check();
    progress.show(balancer.progress());
  }
  progress.clear();
  balancer.apply_to(comparison);
  print_message(balancer.summary());
}

// The results are the first pane's, so it stops when that one does.
void simulate(Comparison& comparison, const RunCommand& command, Outputs& outputs,
              const Interrupts& interrupts) {
  const std::int64_t steps = command.duration.count_steps(comparison.timestep());
  ProgressLine progress("Running");
  outputs.write_sample();
  outputs.write_frames(steps == 0, interrupts);
  for (std::int64_t step = 1; step <= steps; ++step) {
    comparison.step();
    if (comparison.pane(0).blow_up()) return;
    if (step % command.every == 0 || step == steps) outputs.write_sample();
    outputs.write_frames(step == steps, interrupts);
    interrupts.check();
    progress.show(static_cast<double>(step) / static_cast<double>(steps));
  }
}

void report_failures(const Comparison& comparison) {
  for (std::size_t i = 0; i < comparison.size(); ++i) {
    const Pane& pane = comparison.pane(i);
    const auto report = [&](const std::string& message) {
      const std::string label =
          comparison.size() == 1 ? "" : fmt::format("pane {} ({}): ", i + 1, comparison.label(i));
      print_message(fmt::format("{}: {}{}", comparison.scene().source, label, message));
    };
    if (!pane.gpu_fallback().empty()) report(fallback_message(pane.gpu_fallback()));
    if (pane.blow_up()) {
      report(pane.blow_up()->message());
      continue;
    }
    for (const SolverMiss& miss : pane.worst_misses())
      report(miss_message(*pane.world().topology, miss));
  }
}

}  // namespace

int execute(const RunCommand& command) {
  const Execution execution(command.limits);
  Comparison comparison = open_comparison(command);
  const std::vector<MeasureId> measures = find_measures(command, comparison);

  const Interrupts interrupts;
  Outputs outputs(command, comparison, measures);
  if (!command.balance.empty()) balance(comparison, command.balance, interrupts);
  Profile profile;
  std::optional<Profiler> profiler;
  if (command.profile) profiler.emplace(profile);
  simulate(comparison, command, outputs, interrupts);
  report_failures(comparison);
  if (comparison.pane(0).blow_up()) return exit_blew_up;

  outputs.write_final_state();
  interrupts.check();
  outputs.commit();
  if (command.profile)
    std::fputs(profile_table(step_section(profile), frame_section(profile)).c_str(), stderr);
  if (!outputs.takes_standard_output()) print(to_pretty_json(summarize(comparison, measures)));
  return exit_success;
}

}  // namespace taut
