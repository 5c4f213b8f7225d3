// The life of a simulation: loading, copying, stepping, editing and saving it.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/files.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "library/simulation_impl.hpp"
#include "physics/queries.hpp"
#include "scene/checks.hpp"
#include "scene/edits.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_paths.hpp"

namespace taut {
namespace {

// An event may have rebuilt the world in between, but it has the same objects.
std::vector<Break> find_breaks(const Topology& before, const std::vector<JointState>& joints_before,
                               const World& after) {
  const Topology& topology = *after.topology;
  std::vector<Break> breaks;
  std::map<Index, std::size_t> known;  // for each object, its tears
  for (std::size_t i = 0; &before != &topology && i < before.tears.size(); ++i)
    ++known[before.tears[i].object];
  for (std::size_t i = 0; &before != &topology && i < topology.tears.size(); ++i) {
    const Tear& tear = topology.tears[i];
    if (known[tear.object] > 0) {
      --known[tear.object];
    } else {
      breaks.push_back({.object = topology.objects[tear.object].name, .index = tear.link});
    }
  }
  for (Index i = 0; i < std::min(joints_before.size(), topology.joints.size()); ++i) {
    if (joints_before[i].broken || !after.state.joints[i].broken) continue;
    const Object& object = topology.objects[topology.joints[i].object];
    breaks.push_back({.object = object.name, .is_joint = true, .index = i - object.joints.front()});
  }
  return breaks;
}

}  // namespace

Simulation::Impl::Impl(const Scene& scene) : sandbox(variant_of(scene, 0), 0) {
  index_names();
}

Simulation::Impl::Impl(const Impl& other)
    : sandbox(other.sandbox),
      index_by_name(other.index_by_name),
      breaks(other.breaks),
      contacts(other.contacts),
      logs_impulses(other.logs_impulses),
      before_step(other.before_step) {}

Simulation::Impl::~Impl() {
  if (viewed.use_count() > 1) *viewed = sandbox.release_positions();
}

void Simulation::Impl::index_names() {
  index_by_name.clear();
  for (const SceneObject& each : sandbox.scene().objects)
    index_by_name.emplace(each.name, static_cast<Index>(index_by_name.size()));
}

Error Simulation::Impl::error(std::string_view message) const {
  return Error{fmt::format("{}: {}", sandbox.scene().source, message)};
}

Index Simulation::Impl::index_of(std::string_view name) const {
  const auto found = index_by_name.find(name);
  if (found != index_by_name.end()) return found->second;
  const auto names = names_of(topology().objects, &Object::name);
  throw error(fmt::format("there is no object {}; {}", json_string(name),
                          names.empty() ? "the scene is empty" : suggest(name, names)));
}

Vec3 Simulation::Impl::checked(const Vector3& v, std::string_view what) const {
  const Vec3 vector(v.x, v.y, v.z);
  if (length(vector) <= tolerances.blow_up_distance) return vector;
  throw error(
      fmt::format("{} must be finite and at most 1e9 long, not [{}, {}, {}]", what, v.x, v.y, v.z));
}

void Simulation::Impl::begin_change() {
  readings.reset();
  if (viewed.use_count() > 1) *std::exchange(viewed, nullptr) = sandbox.release_positions();
}

void Simulation::Impl::apply(const Command& command) {
  begin_change();
  with_public_errors([&] {
    in_scene_file(sandbox.original().source, [&] {
      check_events_stay_valid(sandbox.run(), {&command, 1});
      sandbox.apply(command);
    });
  });
}

void Simulation::Impl::edit(Scene scene) {
  Sandbox edited(std::move(scene), sandbox, 0);
  begin_change();
  sandbox = std::move(edited);
  index_names();
}

void Simulation::Impl::step() {
  begin_change();
  const std::shared_ptr<const Topology> before = sandbox.world().topology;
  const std::vector<JointState> joints = state().joints;
  breaks.clear();
  contacts.clear();
  if (!logs_impulses) before_step = sandbox.run();
  ImpulseLog log;
  const std::optional<BlowUp> blow_up = sandbox.step(logs_impulses ? &log : nullptr);
  if (blow_up) {
    before_step.reset();
    throw BlowUpError(blow_up->message());
  }
  breaks = find_breaks(*before, joints, sandbox.world());
  contacts = contacts_of(log, topology());
}

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(const Simulation& other) : impl_(std::make_unique<Impl>(*other.impl_)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation& Simulation::operator=(const Simulation& other) {
  if (this != &other) impl_ = std::make_unique<Impl>(*other.impl_);
  return *this;
}

Simulation Simulation::load(const std::string& preset_or_path) {
  return with_public_errors(
      [&] { return Simulation(std::make_unique<Impl>(load_scene(preset_or_path))); });
}

Simulation Simulation::from_json(std::string_view json) {
  return with_public_errors(
      [&] { return Simulation(std::make_unique<Impl>(read_scene(json, "scene"))); });
}

void Simulation::step() {
  with_public_errors([&] { impl_->step(); });
}

double Simulation::time() const {
  return impl_->sandbox.time();
}

double Simulation::timestep() const {
  return impl_->sandbox.world().settings.timestep;
}

void Simulation::save(const std::filesystem::path& file) const {
  with_public_errors([&] { write_file(file, write_scene(impl_->sandbox.snapshot(), file)); });
}

std::string Simulation::to_json() const {
  return with_public_errors([&] { return write_scene(impl_->sandbox.snapshot()); });
}

void Simulation::set(std::string_view path, double number) {
  // JSON cannot hold such a number, so the checks further in do not expect one.
  if (!std::isfinite(number))
    throw impl_->error(fmt::format("{}: must be finite, not {}", path, number));
  impl_->apply(Change{canonical_path(impl_->sandbox.scene(), std::string(path)), number});
}

void Simulation::set(std::string_view path, std::string_view json) {
  impl_->apply(
      Change{canonical_path(impl_->sandbox.scene(), std::string(path)), parse_json_or_word(json)});
}

std::vector<std::string> Simulation::add(std::string_view json) {
  return with_public_errors([&] {
    Scene scene = impl_->sandbox.authored();
    std::vector<std::string> names;
    for (const Index added : add_objects_from_json(scene, json))
      names.push_back(scene.objects[added].name);
    impl_->edit(std::move(scene));
    return names;
  });
}

void Simulation::remove(std::string_view object) {
  const Index index = impl_->index_of(object);
  with_public_errors([&] {
    Scene scene = impl_->sandbox.authored();
    remove_objects(scene, {&index, 1});
    impl_->edit(std::move(scene));
  });
}

}  // namespace taut
