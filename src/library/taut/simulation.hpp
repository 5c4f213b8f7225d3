#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Taut's physics with no window. This is the whole public interface, and it needs C++17.
// Units are SI, y is up, and the axes are right-handed.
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

// A running scene. Any call may throw Error, and the simulation is still usable afterwards.
// Use each from one thread at a time; different ones share nothing that changes.
class Simulation {
 public:
  // From the name of a preset, or else the path of a scene file.
  [[nodiscard]] static Simulation load(const std::string& preset_or_path);
  // From the text of a scene file. Meshes that it names are sought from the working folder.
  [[nodiscard]] static Simulation from_json(std::string_view json);

  // One that has been moved from can only be assigned to or destroyed.
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  // Fires the events that are due, and advances by timestep(). If it throws BlowUpError, the
  // positions and the time are still the last good ones.
  void step();
  [[nodiscard]] double time() const;
  [[nodiscard]] double timestep() const;

  // Changes a setting, such as "world.gravity.y" or "rope.mass", as its slider does.
  void set(std::string_view path, double number);
  // The same for any kind of value, given as JSON or as a bare word.
  void set(std::string_view path, std::string_view json);

  // Writes the scene with its state. Loading that file continues bit for bit.
  void save(const std::filesystem::path& file) const;

  // The names of the scene's objects, in order.
  [[nodiscard]] std::vector<std::string> objects() const;

  // One for each of an object's particles, or else for the centre of mass of each of its bodies.
  // A tear adds particles at the end.
  [[nodiscard]] std::vector<Vector3> positions(std::string_view object) const;
  [[nodiscard]] std::vector<Vector3> velocities(std::string_view object) const;
  // One for each of its bodies, turning the body's own axes into the world's.
  [[nodiscard]] std::vector<Quaternion> orientations(std::string_view object) const;

  // How its particles are joined, by their places in positions(). A tear changes these.
  [[nodiscard]] std::vector<std::array<std::size_t, 2>> links(std::string_view object) const;
  [[nodiscard]] std::vector<std::array<std::size_t, 3>> triangles(std::string_view object) const;

 private:
  struct Impl;
  explicit Simulation(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace taut
#ifdef __GNUC__
#pragma GCC visibility pop
#endif
