#include "render/model/model_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/animated_model.hpp"
#include "io/errors.hpp"
#include "physics/geometry/terrain.hpp"
#include "render/bodies/meshes.hpp"
#include "render/draw/draw_context.hpp"
#include "render/framing.hpp"
#include "render/model/particle_recording.hpp"
#include "render/model/surface_recording.hpp"
#include "render/view.hpp"
#include "sandbox/sandbox.hpp"

namespace taut {
namespace {

// Its triangles are those that things collide with.
Mesh terrain_mesh(const Terrain& terrain) {
  std::vector<Index> lines(terrain.cells + 1);
  std::iota(lines.begin(), lines.end(), 0);
  Mesh mesh;
  add_terrain(terrain, lines, lines, Vec3(0), mesh);
  return mesh;
}

// `u` and `v` are half its sides. It faces along u × v.
Mesh rectangle(const Vec3& middle, const Vec3& u, const Vec3& v, const Vec3& normal) {
  Mesh mesh;
  for (const Vec3& corner : {-u - v, u - v, v - u, u + v})
    mesh.vertices.push_back({middle + corner, normal, white});
  triangulate_grid(2, 2, mesh);
  return mesh;
}

double plane_half_size(const Aabb& motion_bounds) {
  return 1.5 * distance(motion_bounds.low, motion_bounds.high) + 1;
}

Mesh plane_mesh(const Plane& plane, const Aabb& motion_bounds) {
  const Vec3& normal = plane.normal;
  const Vec3 middle = (motion_bounds.low + motion_bounds.high) / 2.0;
  const Vec3 u = perpendicular_to(normal, {0, 0, 1}, 0.9);
  return rectangle(middle - normal * dot(middle - plane.point, normal),
                   u * plane_half_size(motion_bounds),
                   cross(normal, u) * plane_half_size(motion_bounds), normal);
}

// The bounds may be vast when only their floor matters.
Mesh floor_mesh(const Aabb& box, const Aabb& motion_bounds) {
  const Vec3 low = clamp(motion_bounds.low - plane_half_size(motion_bounds), box.low, box.high);
  const Vec3 high = clamp(motion_bounds.high + plane_half_size(motion_bounds), box.low, box.high);
  const Vec3 half = (high - low) / 2.0;
  return rectangle({low.x + half.x, box.low.y, low.z + half.z}, {half.x, 0, 0}, {0, 0, -half.z},
                   {0, 1, 0});
}

// Planes are built in the scene's order.
std::vector<std::string> plane_names_of(const Scene& scene, const Topology& topology) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < topology.objects.size() && names.size() < topology.planes.size();
       ++i) {
    if (scene.objects[i].type->name == "plane") names.push_back(topology.objects[i].name);
  }
  return names;
}

using Keyframe = AnimatedModel::Keyframe;

constexpr double max_keyframe_angle = 0.8;  // rad, so that the direction of turn is unambiguous
constexpr std::size_t camera_node = 0;

// A glTF material cannot change colour, so the colours are the objects' own, never a quantity's.
View view_for_model(const Scene& scene) {
  View view = read_view(scene.view);
  view.coloring = Coloring::object;
  if (view.theme == Theme::paper) view.theme = Theme::light;
  return view;
}

// Adds a keyframe, unless it is no later than the last. Of a run of equal keyframes only the first
// and the last are kept, so a body at rest costs nothing.
void add_keyframe(Keyframe key, std::vector<Keyframe>& keys) {
  if (!keys.empty()) {
    if (key.time <= keys.back().time) return;
    // q and -q are the same rotation, but a player that interpolates linearly would take the long
    // arc.
    if (dot(key.orientation, keys.back().orientation) < 0) key.orientation = -key.orientation;
  }
  const auto same_transform = [&key](const Keyframe& other) {
    return other.position == key.position && other.orientation == key.orientation &&
           other.scale == key.scale;
  };
  if (keys.size() >= 2 && std::all_of(keys.end() - 2, keys.end(), same_transform)) keys.pop_back();
  keys.push_back(key);
}

Keyframe camera_keyframe(const Camera& camera, float time) {
  const ViewProjection projection(camera, {0, 0, 1, 1});
  return {time, projection.eye(),
          Quat(glm::dmat3(projection.right(), projection.up(), -projection.forward()))};
}

AnimatedModel::Camera model_camera(const Camera& camera) {
  const double height = Camera::height_per_distance * std::max(1.0, camera.aspect * 9 / 16);
  return {camera.orthographic ? 0 : 2 * std::atan(height / 2), height * camera.distance,
          camera.distance / 100, camera.distance * 200};
}

// A rod lies along its local y. It takes the minimal rotation from its last keyframe, so it never
// twists.
Keyframe rod_keyframe(const Vec3& from, const Vec3& to, Keyframe key,
                      const std::vector<Keyframe>& keys) {
  const Quat last = keys.empty() ? Quat(1, 0, 0, 0) : normalize(Quat(keys.back().orientation));
  const double span = distance(from, to);
  key.position = (from + to) / 2.0;
  key.orientation =
      span > 0 ? normalize(Quat(last * Vec3(0, 1, 0), (to - from) / span) * last) : last;
  key.scale.y = static_cast<float>(std::max(span / 2, 1e-6));
  return key;
}

// The limits of a model. Each frame of a deformable object is a morph target, with a weight in
// every other frame, so size grows with the square of the length and players soon fail.
constexpr double max_model_megabytes = 500;
constexpr double max_morph_frames = 2001;
constexpr double max_model_frames = 1e6;

// Samples a running sandbox into an animated model.
class ModelRecorder {
 public:
  struct Plan {
    double frames = 1;  // the expected count; 1 makes a still, and 0 leaves it open
    double fps = 30;
    double speed = 1;  // simulated seconds in each second of the model
  };

  // Throws InputError if the plan would pass the limits, judged by the scene as it is now.
  ModelRecorder(const Sandbox& sandbox, const Camera& camera, const Plan& plan)
      : view_(view_for_model(sandbox.scene())),
        camera_(camera),
        plan_(plan),
        rigid_(model_, sandbox.world().state.bodies.size() > 100 ? Detail::medium : Detail::fine,
               plan.frames == 1),
        motion_bounds_(occupied_bounds(sandbox.world())) {
    model_.title = sandbox.scene().title.empty() ? "Taut" : sandbox.scene().title;
    model_.nodes.push_back({.name = "camera", .camera = model_camera(camera)});
    take_snapshot(sandbox, 1);
    check_size();
  }

  ModelRecorder(const ModelRecorder&) = delete;
  ModelRecorder& operator=(const ModelRecorder&) = delete;

  // The next frame lies `alpha` of the way from the sandbox's previous step to its present one.
  // Throws InputError if the model has grown past the limits.
  void add_frame(const Sandbox& sandbox, double alpha) {
    const Snapshot snapshot = take_snapshot(sandbox, alpha);
    for (const auto& [name, recording] : active_)
      recordings_[recording].add_frame(snapshot.positions);
    for (const auto& [name, surface] : active_surfaces_) surfaces_[surface].add_frame(snapshot);
    model_.times.push_back(static_cast<float>(snapshot.time / plan_.speed));
    add_keyframes(snapshot, model_.times.back());
    motion_bounds_ = merged(motion_bounds_, occupied_bounds(snapshot.world));
    check_size();
  }

  // Needs a frame or more. The recorder is used up.
  AnimatedModel finish() {
    for (ParticleRecording& recording : recordings_) {
      add_particle_node(recording, model_);
      recording.frames = {};
    }
    for (SurfaceRecording& surface : surfaces_) surface.add_nodes(model_);
    add_static_geometry();
    return std::move(model_);
  }

 private:
  Snapshot take_snapshot(const Sandbox& sandbox, double alpha) {
    Snapshot snapshot = interpolate_steps(
        sandbox, alpha, static_cast<double>(model_.times.size()) * plan_.speed / plan_.fps,
        positions_);
    if (snapshot.world.topology != topology_) {
      update_nodes(sandbox.scene(), snapshot);
      plane_names_ = plane_names_of(sandbox.scene(), *topology_);
      world_bounds_ = snapshot.world.settings.bounds;
    }
    return snapshot;
  }

  void update_nodes(const Scene& scene, const Snapshot& snapshot) {
    topology_ = snapshot.world.topology;
    World awake = snapshot.world;  // not dimmed in a model
    for (BodyState& body : awake.state.bodies) body.asleep = false;
    MeshCache meshes;
    const DrawContext context{
        {awake, snapshot.positions, snapshot.poses}, meshes, view_, camera_, {}, {}, &scene};
    rigid_.update(context);
    angular_velocities_.resize(model_.nodes.size(), Vec3(0));

    const auto previous = std::exchange(active_, {});
    const auto previous_surfaces = std::exchange(active_surfaces_, {});
    particle_vertices_ = 0;
    for (Index i = 0; i < topology_->objects.size(); ++i) {
      const Object& object = topology_->objects[i];
      if (object.particles.empty()) continue;
      if (object.is(Matter::solid) || object.is(Matter::liquid)) {
        const auto known = previous_surfaces.find(object.name);
        const bool continues =
            known != previous_surfaces.end() && surfaces_[known->second].continue_as(*topology_, i);
        active_surfaces_[object.name] = continues ? known->second : surfaces_.size();
        if (!continues) surfaces_.emplace_back(context, i, model_.times.size());
        continue;
      }
      const auto known = previous.find(object.name);
      const bool continues =
          known != previous.end() && recordings_[known->second].continues_as(*topology_, object);
      const std::size_t recording = continues ? known->second : recordings_.size();
      if (continues) recordings_[recording].update(*topology_, object);
      if (!continues) recordings_.emplace_back(context, i, model_.times.size());
      active_[object.name] = recording;
      particle_vertices_ += static_cast<double>(count_vertices(recordings_[recording]));
    }
  }

  void add_keyframes(const Snapshot& snapshot, float time) {
    const auto world_position = [&](const NodeBinding::End& end) {
      return snapshot.to_world(end.body, end.point);
    };
    for (const NodeBinding& binding : rigid_.bindings()) {
      AnimatedModel::Node& node = model_.nodes[binding.node];
      Keyframe key{time, world_position(binding.from), {}, binding.scale};
      if (binding.to) {
        key = rod_keyframe(world_position(binding.from), world_position(*binding.to), key,
                           node.keyframes);
        const std::vector<JointState>& joints = snapshot.world.state.joints;
        if (binding.joint < joints.size() && joints[binding.joint].broken)
          key.scale = glm::vec3(1e-6F);
      } else {
        const Quat orientation = normalize(snapshot.poses[binding.from.body].orientation);
        key.orientation = orientation;
        const BodyState& body = snapshot.world.state.bodies[binding.from.body];
        add_rotation_keyframes(key, conjugate(body.orientation) * body.angular_velocity,
                               binding.node);
      }
      add_keyframe(key, node.keyframes);
    }
    add_keyframe(camera_keyframe(follow_camera_.follow(camera_, view_.follow, snapshot), time),
                 model_.nodes[camera_node].keyframes);
  }

  // A player interpolates along the shorter arc, so a wheel or a top needs several keyframes a
  // frame. These rotate the body at its mean angular velocity, and spread the residual rotation to
  // the next keyframe evenly.
  void add_rotation_keyframes(const Keyframe& next, const Vec3& angular_velocity,
                              std::size_t node) {
    constexpr double max_per_frame = 32;
    const Vec3 rotation =
        (std::exchange(angular_velocities_[node], angular_velocity) + angular_velocity) *
        (plan_.speed / plan_.fps / 2);
    std::vector<Keyframe>& keys = model_.nodes[node].keyframes;
    if (keys.empty() || length(rotation) < max_keyframe_angle) return;
    const Keyframe last = keys.back();
    const auto rotated = [&](double fraction) {
      return Quat(last.orientation) * angleAxis(fraction * length(rotation), normalize(rotation));
    };
    const Quat residual = normalize(Quat(next.orientation) * conjugate(rotated(1)));
    const double count = std::min(std::ceil(length(rotation) / max_keyframe_angle), max_per_frame);
    for (int i = 1; i < count; ++i) {
      const auto fraction = static_cast<float>(i / count);
      add_keyframe(
          {std::lerp(last.time, next.time, fraction), mix(last.position, next.position, fraction),
           normalize(slerp(Quat(1, 0, 0, 0), residual, double{fraction}) * rotated(fraction)),
           next.scale},
          keys);
      ++rotation_keyframes_;
    }
  }

  // Adds a node for each terrain and plane, and for the floor of the bounds. A plane is infinite,
  // so it becomes a square that reaches well past all that has moved.
  void add_static_geometry() {
    const auto add = [&](const std::string& name, const Mesh& mesh) {
      const std::size_t geometry = add_geometry(geometry_of(mesh), model_);
      model_.nodes.push_back(
          {.name = name, .primitives = {{geometry, rgba(style_of(view_.theme).ground)}}});
    };
    for (const Terrain& terrain : topology_->terrains)
      add(topology_->objects[terrain.object].name, terrain_mesh(terrain));
    for (std::size_t i = 0; i < plane_names_.size(); ++i)
      add(plane_names_[i], plane_mesh(topology_->planes[i], motion_bounds_));
    if (world_bounds_) add("floor", floor_mesh(*world_bounds_, motion_bounds_));
  }

  // In bytes, a position with its normal takes 24, a keyframe 32, a weight 4, a vertex's share of
  // the triangles 24, and what the JSON says of a node 1,000 or of a morph target 450.
  void check_size() {
    const double frames = std::max(plan_.frames, static_cast<double>(model_.times.size()));
    const auto bindings =
        static_cast<double>(std::ranges::count_if(rigid_.bindings(), [&](auto& binding) {
          if (binding.to) return true;
          const Body& body = topology_->bodies[binding.from.body];
          return !body.is_static || body.kinematic;
        }));
    const auto recordings = static_cast<double>(active_.size() + active_surfaces_.size());
    double deformable_vertices = particle_vertices_;
    for (const auto& [name, surface] : active_surfaces_)
      deformable_vertices += static_cast<double>(surfaces_[surface].vertex_count());
    double terrain_vertices = 0;  // the planes have too few to matter
    for (const Terrain& terrain : topology_->terrains)
      terrain_vertices += std::pow(terrain.cells + 1, 2);
    const double fixed_bytes = 48 * terrain_vertices + 24 * deformable_vertices + 1000 * bindings +
                               32 * rotation_keyframes_;
    const double bytes_per_frame = 24 * deformable_vertices + 900 * recordings + 32 * bindings;
    const double weights = recordings > 0 ? 4 * frames * frames : 0;
    const double megabytes = (fixed_bytes + frames * bytes_per_frame + weights) / 1e6;

    const double max_frames = recordings > 0 ? max_morph_frames : max_model_frames;
    if (megabytes <= max_model_megabytes && frames <= max_frames) return;
    const double available_bytes =
        max_model_megabytes * 1e6 - fixed_bytes - 4 * max_morph_frames * max_morph_frames;
    const double frames_that_fit =
        std::min(std::floor(available_bytes / std::max(bytes_per_frame, 1.0)), max_frames) - 1;
    const std::string cause =
        frames > max_frames
            ? fmt::format("{:.0f} frames are more than the limit of {:.0f}", frames, max_frames)
            : fmt::format("it would take about {:.0f} MB, and the limit is {} MB", megabytes,
                          max_model_megabytes);
    if (frames_that_fit < 1) throw InputError(cause + "; use fewer particles or bodies");
    throw InputError(
        fmt::format("{}; at {:g} frames/s, {:g} s would fit", cause, plan_.fps,
                    std::floor(100 * frames_that_fit * plan_.speed / plan_.fps) / 100));
  }

  View view_;
  Camera camera_;
  FollowCamera follow_camera_;
  Plan plan_;
  AnimatedModel model_;
  RigidNodes rigid_;
  std::vector<ParticleRecording> recordings_;
  std::map<std::string, std::size_t> active_;  // recordings in progress, by name
  std::vector<SurfaceRecording> surfaces_;
  std::map<std::string, std::size_t> active_surfaces_;
  std::shared_ptr<const Topology> topology_;  // at their last update
  std::vector<std::string> plane_names_;      // likewise
  std::optional<Aabb> world_bounds_;          // likewise
  std::vector<Vec3> angular_velocities_;      // for each node: in the last frame, in its local axes
  Aabb motion_bounds_;                        // around all that has moved
  std::vector<Vec3> positions_;               // storage for interpolate_steps()
  double particle_vertices_ = 0;
  double rotation_keyframes_ = 0;
};

namespace fs = std::filesystem;

class GlbWriter : public FrameWriter {
 public:
  GlbWriter(const fs::path& path, const ModelRecorder::Plan& plan, const Camera& camera)
      : path_(path), file_(path), plan_(plan), camera_(camera) {}

  void add(const Comparison& comparison, double alpha, double time) override {
    const Sandbox& sandbox = comparison.pane(0).sandbox();
    try {
      if (!recorder_) recorder_.emplace(sandbox, camera_, plan_);
      recorder_->add_frame(sandbox, comparison.interpolation_alpha(0, alpha));
    } catch (const InputError& error) {
      if (plan_.frames > 0 || !recorder_)
        throw InputError(fmt::format("{}: {}", path_.string(), error.what()));
      finish();
      throw InputError(fmt::format("{}: saved the first {:.1f} s, which is all that fits",
                                   path_.string(), time));
    }
  }

  void finish() override {
    write_glb(recorder_->finish(), file_);
    file_.commit();
  }

  [[nodiscard]] bool needs_closing_frame() const override { return true; }

 private:
  fs::path path_;
  AtomicFile file_;
  ModelRecorder::Plan plan_;
  Camera camera_;
  std::optional<ModelRecorder> recorder_;  // made at the first frame, whose scene may be another
};

}  // namespace

std::unique_ptr<FrameWriter> open_glb(const fs::path& path, const RecordingSpec& recording,
                                      const Comparison& comparison, const Camera& camera) {
  const double frames =
      std::floor((recording.to - recording.from) * recording.fps / recording.speed + 1e-6) + 1;
  const ModelRecorder::Plan plan{std::isinf(frames) ? 0 : frames, recording.fps, recording.speed};
  with_error_prefix(path.string() + ": ", [&] {
    const ModelRecorder size_check(comparison.pane(0).sandbox(), camera, plan);
  });
  return std::make_unique<GlbWriter>(path, plan, camera);
}

void write_current_obj(const Comparison& comparison, const Camera& camera, const fs::path& path,
                       AtomicFile& file) {
  const Sandbox& sandbox = comparison.pane(0).sandbox();
  with_error_prefix(path.string() + ": ", [&] {
    ModelRecorder recorder(sandbox, camera, {.frames = 1});
    recorder.add_frame(sandbox, 1);
    write_obj(recorder.finish(), file);
  });
}

}  // namespace taut
