#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Taut's physics with no window. This is the whole public interface, and it needs C++17.
// Units are SI, y is up, and the axes are right-handed.
//
// An object is named as in its scene. Its parts are its particles, or else its bodies, and a part's
// index is its place in positions().
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif
namespace taut {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

struct Quaternion {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;
};

// Positions as they were when it was made. It never changes, and it stays valid whatever becomes of
// the simulation.
class PositionView {
 public:
  PositionView() = default;
  PositionView(std::shared_ptr<const Vector3> first, std::size_t size)
      : first_(std::move(first)), size_(size) {}

  [[nodiscard]] const Vector3* data() const { return first_.get(); }
  [[nodiscard]] std::size_t size() const { return first_ ? size_ : 0; }
  [[nodiscard]] const Vector3* begin() const { return data(); }
  [[nodiscard]] const Vector3* end() const { return data() + size(); }
  const Vector3& operator[](std::size_t index) const { return data()[index]; }

 private:
  std::shared_ptr<const Vector3> first_;
  std::size_t size_ = 0;
};

struct Hit {
  std::string object;               // "world" for its bounds
  std::optional<std::size_t> part;  // a body, or the nearest particle; none for the ground
  double distance = 0;
  Vector3 point;
  Vector3 normal;  // toward the ray's origin
};

// All that passed between two things in a step. An object of particles is one thing, as is each
// body.
struct Contact {
  std::array<std::string, 2> objects;                // "world" for its bounds
  std::array<std::optional<std::size_t>, 2> bodies;  // which of each object's, if it has any
  Vector3 point;                                     // the centre of pressure
  Vector3 normal_impulse;    // N·s on the first; the second gets the opposite
  Vector3 friction_impulse;  // likewise
};

// A link that tore or was cut, or a joint that broke.
struct Break {
  std::string object;
  bool is_joint = false;
  std::size_t index = 0;  // among the object's joints, or the links that it had at that moment
};

// Bad input, or a file that cannot be read or written. The message names the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A step left something not finite, or beyond 10⁹ m. The message says what to change.
class BlowUpError : public Error {
 public:
  using Error::Error;
};

// A running scene. Any call may throw Error, and the simulation is then unchanged.
// Use each from one thread at a time; different ones, copies too, share nothing that changes.
class Simulation {
 public:
  // From the name of a preset, or else the path of a scene file.
  [[nodiscard]] static Simulation load(const std::string& preset_or_path);
  // From the text of a scene file. Meshes that it names are sought from the working folder.
  [[nodiscard]] static Simulation from_json(std::string_view json);

  // A copy goes on exactly as the original would. To rewind, assign an earlier copy.
  Simulation(const Simulation& other);
  Simulation& operator=(const Simulation& other);
  // One that has been moved from can only be assigned to or destroyed.
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  // Fires the events that are due, and advances by timestep(). If it throws BlowUpError, the
  // positions and the time are still the last good ones, and the forces and moves are dropped.
  void step();
  [[nodiscard]] double time() const;
  [[nodiscard]] double timestep() const;

  // The scene with its state, as a file or as its text. Loading that continues bit for bit.
  void save(const std::filesystem::path& file) const;
  [[nodiscard]] std::string to_json() const;

  // Editing the scene. But for a setting of the world, each of these rebuilds it, and keeps the
  // motion.

  // Changes a setting, such as "world.gravity.y" or "rope.mass", as its slider does.
  void set(std::string_view path, double number);
  // The same for any kind of value, given as JSON or as a bare word.
  void set(std::string_view path, std::string_view json);

  // Adds an object, or a list of them, written as in a scene file. Returns their names. What a new
  // tie or joint connects starts again from where it was built.
  std::vector<std::string> add(std::string_view json);
  // Also removes the ties, joints and events that need it.
  void remove(std::string_view object);

  // Pushing. With no part, the whole object takes it, in proportion to mass. A body takes it at a
  // point of the world, or else at its centre of mass. Pins and static bodies ignore their share.

  // These two act throughout the next step, and no longer. Several add up.
  void apply_force(std::string_view object, const Vector3& force,
                   std::optional<std::size_t> part = {}, const std::optional<Vector3>& point = {});
  void apply_torque(std::string_view object, const Vector3& torque, std::size_t body = 0);

  // These act at once.
  void apply_impulse(std::string_view object, const Vector3& impulse,
                     std::optional<std::size_t> part = {},
                     const std::optional<Vector3>& point = {});
  void set_velocity(std::string_view object, const Vector3& velocity,
                    std::optional<std::size_t> part = {});
  void set_velocities(std::string_view object, const std::vector<Vector3>& one_for_each_part);
  void set_angular_velocity(std::string_view object, const Vector3& angular_velocity,
                            std::size_t body = 0);

  // Moving. Each goes to its target in the next step, at a steady velocity and whatever is in the
  // way, and is then at rest there. Nothing is rebuilt.

  // The particles must be pinned, and on no path.
  void move_pins(std::string_view object, const std::vector<std::size_t>& particles,
                 const std::vector<Vector3>& targets);
  // The object must be `kinematic`, and on no path. The pose is as positions() and orientations()
  // give it.
  void move_body(std::string_view object, const Vector3& position,
                 const std::optional<Quaternion>& orientation = {});

  // Reading.

  // The names of the scene's objects, in order.
  [[nodiscard]] std::vector<std::string> objects() const;

  // A setting, as JSON.
  [[nodiscard]] std::string get(std::string_view path) const;
  // A measure, such as "world.energy" or "rope.tension".
  [[nodiscard]] double measure(std::string_view path) const;

  // One for each of an object's particles, or else for the centre of mass of each of its bodies.
  // A tear adds particles at the end.
  [[nodiscard]] std::vector<Vector3> positions(std::string_view object) const;
  [[nodiscard]] std::vector<Vector3> velocities(std::string_view object) const;
  // The same positions with no copy, if they are of particles that no tear has added to. While a
  // view lives, the next change of the simulation copies them once, so let go of it before a step.
  [[nodiscard]] PositionView position_view(std::string_view object) const;

  // One for each of its bodies. An orientation turns the body's own axes into the world's.
  [[nodiscard]] std::vector<Quaternion> orientations(std::string_view object) const;
  [[nodiscard]] std::vector<Vector3> angular_velocities(std::string_view object) const;

  // How its particles are joined, by their places in positions(). A tear changes these.
  [[nodiscard]] std::vector<std::array<std::size_t, 2>> links(std::string_view object) const;
  [[nodiscard]] std::vector<std::array<std::size_t, 3>> triangles(std::string_view object) const;

  // The first thing that a ray meets. It passes out of a body that it starts in.
  [[nodiscard]] std::optional<Hit> cast_ray(
      const Vector3& origin, const Vector3& direction,
      double max_distance = std::numeric_limits<double>::infinity()) const;

  // These two are of the last step. What is asleep has no contacts. Summing their impulses takes
  // time, so it begins with the first call of contacts(), which takes the last step again on a
  // copy.
  [[nodiscard]] std::vector<Contact> contacts() const;
  [[nodiscard]] std::vector<Break> breaks() const;

  // If world.backend is "gpu", why the last step ran on the processor; otherwise empty.
  [[nodiscard]] std::string fallback() const;

 private:
  struct Impl;
  explicit Simulation(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace taut
#ifdef __GNUC__
#pragma GCC visibility pop
#endif
