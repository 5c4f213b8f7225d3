#include "lab/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/errors.hpp"
#include "lab/formula.hpp"
#include "lab/variants.hpp"
#include "sandbox/run.hpp"
#include "scene/edits.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

// Applies the changes to a copy, to throw any error before the real sandbox is modified.
void dry_run(const Sandbox& sandbox, std::span<const Change> changes) {
  if (changes.empty()) return;
  Run scratch(sandbox.snapshot());
  for (const Change& change : changes) scratch.apply(change);
  check_events_stay_valid(sandbox.run(), std::vector<Command>(changes.begin(), changes.end()));
}

// No setting changes how many bodies an object has, so all panes number them alike.
PointRef counterpart_point_ref(const PointRef& point_ref, const Pane& from, const Pane& to) {
  check_point_ref(from.world(), point_ref);
  if (point_ref.body != no_index) return point_ref;
  return counterpart(point_ref, from.sandbox(), to.sandbox());
}

Command counterpart_command(const Command& command, const Pane& from, const Pane& to) {
  if (&from == &to) return command;
  if (const auto* grab = std::get_if<Grab>(&command)) {
    return Grab{counterpart_point_ref(grab->point_ref, from, to)};
  }
  if (const auto* push = std::get_if<Push>(&command)) {
    return Push{counterpart_point_ref(push->point_ref, from, to), push->impulse};
  }
  if (const auto* pin = std::get_if<Pin>(&command)) {
    check_particle(from.world(), pin->particle);
    return Pin{counterpart(pin->particle, from.sandbox(), to.sandbox()), pin->pinned};
  }
  return command;
}

// Of a particle, or of a body from Trails::of_body().
Index counterpart_trail(Index followed, const Pane& from, const Pane& to) {
  if (Trails::body_of(followed) != no_index) return followed;
  return counterpart(followed, from.sandbox(), to.sandbox());
}

Scene with_spec(Scene shared, const PaneSpec& spec) {
  shared.compare = {spec};
  return variant_of(shared, 0);
}

}  // namespace

void SceneLog::apply(Scene& scene, const Edit& edit) {
  if (const auto* own = std::get_if<PaneEdit>(&edit)) {
    scene.compare[own->pane] = own->spec;
  } else {
    change_scene(scene, std::get<Change>(edit));
  }
}

void SceneLog::record(std::int64_t step, const Edit& edit) {
  apply(current_, edit);
  discard_future();
  entries_.push_back({step, edit});
  applied_ = entries_.size();
}

void SceneLog::set_view(const Change& change) {
  change_scene(current_, change);
  oldest_.view = current_.view;
}

void SceneLog::set_plots(const std::vector<PlotSpec>& plots) {
  oldest_.plots = plots;
  current_.plots = plots;
}

void SceneLog::seek(std::int64_t step) {
  if (applied_ > 0 && entries_[applied_ - 1].step > step) {
    current_ = oldest_;
    applied_ = 0;
  }
  while (applied_ < entries_.size() && entries_[applied_].step <= step) {
    apply(current_, entries_[applied_++].edit);
  }
}

void SceneLog::discard_before(std::int64_t step) {
  while (applied_ > 0 && entries_.front().step < step) {
    apply(oldest_, entries_.front().edit);
    entries_.pop_front();
    --applied_;
  }
}

Comparison::Comparison(Scene scene, MemoryBudget memory)
    : original_(std::move(scene)), memory_(memory), log_(Scene{}) {
  start(original_);
}

MemoryBudget Comparison::memory_per_pane(std::size_t panes) const {
  return {memory_.timeline_bytes / panes, memory_.history_bytes / panes};
}

void Comparison::begin_edit() {
  if (!scene_before_edit_) scene_before_edit_ = authored();
  ++revision_;
}

void Comparison::revise(Scene scene) {
  begin_edit();
  scene.saved_states.clear();
  start(std::move(scene), true);
}

void Comparison::start(Scene scene, bool keep_state) {
  if (scene.compare.empty()) scene.compare.emplace_back();
  const MemoryBudget budget = memory_per_pane(scene.compare.size());
  std::vector<Pane> panes;
  panes.reserve(max_panes);
  for (std::size_t i = 0; i < scene.compare.size(); ++i) {
    try {
      if (keep_state) {
        const bool own = i < size() && !panes_[i].blow_up();
        const Sandbox& running = panes_[own ? i : first_running().value_or(0)].sandbox();
        panes.emplace_back(Sandbox(variant_of(scene, i), running, budget.timeline_bytes), budget);
      } else {
        panes.emplace_back(Sandbox(variant_of(scene, i), budget.timeline_bytes), budget);
      }
    } catch (const InputError& error) {
      if (scene.compare[i].changes.empty()) throw;
      throw InputError(fmt::format("{} (in pane {})", error.what(), i + 1));
    }
  }
  check_plots(scene, *panes.front().world().topology);
  for (std::size_t i = 0; keep_state && panes.size() == size() && i < size(); ++i) {
    if (panes_[i].blow_up()) continue;
    panes[i].history_ = std::move(panes_[i].history_);
    panes[i].history_.renumber(find_old_indices(panes_[i].scene(), panes[i].scene()));
  }
  panes_ = std::move(panes);
  clocks_.discard_after(steps());  // the new panes have no recorded future
  scene.saved_states.clear();
  reset_timeline(scene);
}

void Comparison::start_keeping_trails(Scene scene) {
  const std::vector<Index> followed = panes_.front().trails().particles();
  const std::size_t particles = panes_.front().world().state.position.size();
  start(std::move(scene));
  if (panes_.front().world().state.position.size() != particles) return;
  for (const Index particle : followed) set_trail(particle, true);
}

// The set of panes has changed, so a rewind cannot go back past this step.
void Comparison::reset_timeline(const Scene& shared) {
  log_ = SceneLog(shared);
  discard_future();
  // The clock stays ahead of a first pane that has stopped, as long as another runs.
  if (first_running().value_or(0) == 0) clock_ = panes_.front().clock();
  clocks_ = ClockLog(clock_);
  first_step_ = clock_.steps;
  set_memory(memory_);
  prioritize_plots();
}

std::string Comparison::label(std::size_t pane) const {
  if (!spec(pane).label.empty()) return spec(pane).label;
  return describe_variant(panes_[pane].scene(), log_.current().compare);
}

bool Comparison::pane_overrides(std::size_t pane, std::string_view path) const {
  return std::ranges::any_of(spec(pane).changes, [&](const Change& own) {
    return overrides(own.path, path) || overrides(path, own.path);
  });
}

Value Comparison::shared_value(std::string_view path) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (!pane_overrides(i, path)) return value_at(panes_[i].scene(), path);
  }
  return value_at(log_.current(), path);
}

Scene Comparison::authored() const {
  return size() == 1 ? variant_of(log_.current(), 0) : log_.current();
}

Scene Comparison::snapshot() const {
  Scene saved = authored();
  for (const Pane& pane : panes_)
    saved.saved_states.push_back(pane.sandbox().snapshot().saved_states.front());
  return saved;
}

void Comparison::set_plots(const std::vector<PlotSpec>& plots) {
  Scene scratch = scene();
  scratch.plots = plots;
  scratch.view.set("readouts", {});  // a change may have left one without its measure
  check_plots(scratch, *panes_.front().world().topology);
  begin_edit();
  log_.set_plots(plots);
  prioritize_plots();
}

void Comparison::prioritize_plots() {
  const Topology& topology = *panes_.front().world().topology;
  for (const PlotSpec& plot : plots()) {
    for (const std::string& path : plot.measures) prioritize(find_measure(topology, path).object);
    if (!plot.against.empty()) prioritize(find_measure(topology, plot.against).object);
  }
}

void Comparison::prioritize(Index object) {
  for (Pane& pane : panes_) pane.history_.prioritize(object);
}

std::optional<std::size_t> Comparison::first_running() const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (!panes_[i].blow_up()) return i;
  }
  return std::nullopt;
}

std::optional<BlowUp> Comparison::step() {
  if (!first_running()) {
    for (Pane& pane : panes_) {
      if (!is_before(pane.clock(), time())) pane.blow_up_.reset();
    }
  }
  Pane& leader = panes_.front();
  if (!leader.blow_up()) leader.step();
  Clock next = leader.clock();
  if (leader.blow_up()) {
    next = clock_;
    next.tick(timestep());
  }
  for (Pane& pane : panes_) pane.advance_to(next.time(), next.timestep);

  if (!first_running()) {
    const auto when = [](const Pane& pane) { return pane.blow_up()->time; };
    return std::ranges::max_element(panes_, {}, when)->blow_up();
  }
  clock_ = next;
  clocks_.record(clock_);
  log_.seek(clock_.steps);
  log_.discard_before(earliest().steps);
  return std::nullopt;
}

double Comparison::interpolation_alpha(std::size_t pane, double clock_alpha) const {
  const Clock& own = panes_[pane].clock();
  if (panes_[pane].blow_up() || own.timestep == 0) return 1;
  const double render_time = time() - (1 - clock_alpha) * clock_.timestep;
  return std::clamp(1 - (own.time() - render_time) / own.timestep, 0.0, 1.0);
}

Clock Comparison::earliest() const {
  std::int64_t step = first_step_;
  for (const Pane& pane : panes_) {
    const Timeline& timeline = pane.sandbox().timeline();
    if (timeline.empty()) return clock_;
    step = std::max(step, clocks_.first_step_at(timeline.earliest().time()));
  }
  return clocks_.at(std::min(step, clock_.steps));
}

std::size_t Comparison::timeline_bytes() const {
  std::size_t bytes = 0;
  for (const Pane& pane : panes_) bytes += pane.sandbox().timeline().bytes();
  return bytes;
}

void Comparison::set_memory(MemoryBudget memory) {
  memory_ = memory;
  for (Pane& pane : panes_) pane.set_memory(memory_per_pane(size()));
}

void Comparison::seek(std::int64_t step) {
  const std::int64_t target = std::clamp(step, earliest().steps, latest().steps);
  if (target == clock_.steps) return;
  clock_ = clocks_.at(target);
  for (Pane& pane : panes_) pane.seek_to(time());
  log_.seek(target);
}

void Comparison::restart() {
  start_keeping_trails(authored());
}

void Comparison::reset() {
  begin_edit();
  start_keeping_trails(original_);
}

void Comparison::apply(const Command& command, std::size_t source) {
  if (std::holds_alternative<Change>(command) || std::holds_alternative<Pin>(command)) begin_edit();
  if (const auto* change = std::get_if<Change>(&command)) return apply_transient(*change);
  std::vector<Command> commands;
  commands.reserve(size());
  for (const Pane& pane : panes_)
    commands.push_back(counterpart_command(command, panes_[source], pane));
  for (std::size_t i = 0; i < size(); ++i) panes_[i].apply(commands[i]);
  if (const auto* pin = std::get_if<Pin>(&command)) {
    record_pins(panes_[source].world().topology->particles[pin->particle].object);
  }
  discard_future();
}

void Comparison::apply_transient(const Change& change) {
  // Panes with the same objects accept or reject a change alike, so any error comes from the first.
  // Only if their objects differ must each be validated beforehand.
  const bool objects_differ = std::ranges::any_of(log_.current().compare, [](const PaneSpec& own) {
    return std::ranges::any_of(own.changes, changes_an_object);
  });
  if (size() > 1) {
    Scene scratch = log_.current();
    change_scene(scratch, change);
  }
  for (std::size_t i = 0; objects_differ && changes_an_object(change) && i < size(); ++i) {
    dry_run(panes_[i].sandbox(), changes_for_pane(spec(i), change));
  }
  for (std::size_t i = 0; i < size(); ++i) {
    for (const Change& each : changes_for_pane(spec(i), change)) panes_[i].apply(each);
  }
  if (changes_view(change)) {
    log_.set_view(change);
    return;
  }
  log_.record(steps(), change);
  discard_future();
}

// A Pin changes an object's `pins`, with other indices in a pane that builds the object
// differently.
void Comparison::record_pins(Index object) {
  const std::string prefix = scene().objects[object].name + '.';
  const std::string path = prefix + "pins";
  const auto pins_in = [&](std::size_t pane) {
    return Change{path, value_at(panes_[pane].sandbox().authored(), path)};
  };
  const auto rebuilds = [&](const Change& own) {
    if (!own.path.starts_with(prefix) && !own.path.starts_with("*.")) return false;
    return overrides(own.path, path) || !setting_at(scene(), own.path).live;
  };
  for (std::size_t i = 0; i < size(); ++i) {
    if (std::ranges::any_of(spec(i).changes, rebuilds)) continue;
    log_.record(steps(), pins_in(i));
    break;
  }
  for (std::size_t i = 0; i < size(); ++i) {
    const Change own = pins_in(i);
    if (!spec_overrides(spec(i), path) && own.value == value_at(log_.current(), path)) continue;
    log_.record(steps(), SceneLog::PaneEdit{i, with_change(spec(i), own)});
  }
}

void Comparison::discard_future() {
  if (steps() == latest().steps) return;
  for (std::size_t i = 0; i < size(); ++i) {
    Pane& pane = panes_[i];
    pane.discard_future();
    // A pane with a long timestep stays on one step for several ticks, so it may already hold a
    // change from the future that has just been discarded.
    const Scene wanted = variant_of(log_.current(), i);
    for (const Change& change : differences(pane.sandbox().authored(), wanted)) pane.apply(change);
  }
  clocks_.discard_after(steps());
  log_.discard_future();
}

Pane Comparison::branch(std::size_t source, const PaneSpec& spec) const {
  const Pane& parent = panes_[source];
  const MemoryBudget budget = memory_per_pane(size());
  Sandbox sandbox(parent.sandbox().snapshot(), budget.timeline_bytes);
  for (const Change& change : differences(sandbox.authored(), with_spec(log_.current(), spec))) {
    sandbox.apply(change);
  }
  // An event may have set the same path, and the pane's override takes precedence.
  for (const Change& change : spec.changes) {
    if (value_at(sandbox.scene(), change.path) != change.value) sandbox.apply(change);
  }
  Pane pane(std::move(sandbox), budget);
  pane.initial_energy_ = parent.initial_energy_;
  for (const Index followed : parent.trails().particles())
    pane.trails_.follow(counterpart_trail(followed, parent, pane), pane.world().state);
  return pane;
}

void Comparison::set_spec(std::size_t pane, const PaneSpec& spec, std::span<const Change> changes) {
  begin_edit();
  const std::optional<std::size_t> running = first_running();
  if (panes_[pane].blow_up() && running && !changes.empty()) {
    panes_[pane] = branch(*running, spec);
    Scene shared = log_.current();
    shared.compare[pane] = spec;
    reset_timeline(shared);
    return;
  }
  if (changes.size() > 1) dry_run(panes_[pane].sandbox(), changes);
  for (const Change& change : changes) panes_[pane].apply(change);
  log_.record(steps(), SceneLog::PaneEdit{pane, spec});
  discard_future();
}

void Comparison::change_pane(std::size_t pane, const Change& change) {
  if (size() == 1) {
    apply(change);
  } else {
    set_spec(pane, with_change(spec(pane), change), {&change, 1});
  }
}

void Comparison::clear_pane_change(std::size_t pane, std::string_view path) {
  PaneSpec remaining = spec(pane);
  std::erase_if(remaining.changes, [&](const Change& own) { return overrides(path, own.path); });
  set_spec(pane, remaining,
           differences(panes_[pane].sandbox().authored(), with_spec(log_.current(), remaining)));
}

void Comparison::rename_pane(std::size_t pane, std::string label) {
  set_spec(pane, {std::move(label), spec(pane).changes}, {});
}

void Comparison::add_pane(const PaneSpec& spec) {
  if (size() == max_panes) {
    throw InputError(fmt::format("a comparison has at most {} panes", max_panes));
  }
  begin_edit();
  Scene shared = log_.current();
  shared.compare.push_back(spec);
  panes_.push_back(branch(first_running().value_or(0), spec));
  reset_timeline(shared);
}

void Comparison::remove_pane(std::size_t pane) {
  if (size() == 1) throw InputError("the only pane cannot be removed");
  begin_edit();
  Scene shared = log_.current();
  shared.compare.erase(shared.compare.begin() + static_cast<std::ptrdiff_t>(pane));
  if (shared.compare.size() == 1) {
    shared = variant_of(shared, 0);
    shared.compare.emplace_back();
  }
  panes_.erase(panes_.begin() + static_cast<std::ptrdiff_t>(pane));
  reset_timeline(shared);
}

void Comparison::open_default_panes() {
  begin_edit();
  const std::size_t source = first_running().value_or(0);
  Scene shared = log_.current();
  shared.compare = default_panes(panes_[source].world());
  std::vector<Pane> pair;
  pair.reserve(max_panes);
  for (const PaneSpec& each : shared.compare) pair.push_back(branch(source, each));
  panes_ = std::move(pair);
  reset_timeline(shared);
}

void Comparison::set_trail(Index particle, bool shown, std::size_t source) {
  if (Trails::body_of(particle) == no_index) check_particle(panes_[source].world(), particle);
  for (Pane& pane : panes_) {
    const Index own = counterpart_trail(particle, panes_[source], pane);
    shown ? pane.trails_.follow(own, pane.world().state) : pane.trails_.unfollow(own);
  }
}

void Comparison::clear_trails() {
  for (Pane& pane : panes_) pane.trails_.clear();
}

}  // namespace taut
