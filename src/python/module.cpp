// taut._core: taut::Simulation with NumPy's arrays. taut/__init__.py is the interface that users
// see.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "io/image.hpp"
#include "library/simulation_impl.hpp"
#include "scene/presets.hpp"
#include "taut/simulation.hpp"

#ifdef TAUT_OPENGL
#include "gpu/backend.hpp"
#include "python/picture.hpp"
#endif

namespace py = pybind11;

namespace taut::python {
namespace {

using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;
using Triple = std::array<double, 3>;
using Part = std::optional<std::size_t>;

// A simulation that threads may share. Python's lock is released during each call, so this has its
// own.
class Shared {
 public:
  explicit Shared(Simulation simulation) : simulation_(std::move(simulation)) {}

  template <typename Call, typename... Arguments>
  auto operator()(const Call& call, const Arguments&... arguments) {
    const py::gil_scoped_release released;
    const std::scoped_lock lock(mutex_);
    return std::invoke(call, simulation_, arguments...);
  }

 private:
  std::mutex mutex_;
  Simulation simulation_;
};

// Binds a member whose arguments and result pybind11 can convert.
template <typename Result, typename... Arguments>
auto forwarded(Result (Simulation::*member)(Arguments...)) {
  return [member](Shared& self, Arguments... arguments) { return self(member, arguments...); };
}
template <typename Result, typename... Arguments>
auto forwarded(Result (Simulation::*member)(Arguments...) const) {
  return [member](Shared& self, Arguments... arguments) { return self(member, arguments...); };
}

Vector3 vector_of(const Triple& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

Triple triple_of(const Vector3& v) {
  return {v.x, v.y, v.z};
}

std::vector<Vector3> vectors_of(const Doubles& rows) {
  if (rows.size() == 0) return {};
  if (rows.ndim() != 2 || rows.shape(1) != 3) throw Error("an array must have the shape (n, 3)");
  std::vector<Vector3> vectors;
  vectors.reserve(static_cast<std::size_t>(rows.shape(0)));
  const auto at = rows.unchecked<2>();
  for (py::ssize_t i = 0; i < at.shape(0); ++i) vectors.push_back({at(i, 0), at(i, 1), at(i, 2)});
  return vectors;
}

// Binds a member that returns a list of records, each of which is some numbers, as a copy in an
// array.
template <typename Number, typename Record>
auto as_array(std::vector<Record> (Simulation::*member)(std::string_view) const) {
  return [member](Shared& self, std::string_view object) {
    const std::vector<Record> records = self(member, object);
    py::array_t<Number> array({records.size(), sizeof(Record) / sizeof(Number)});
    if (!records.empty())
      std::memcpy(array.mutable_data(), records.data(), records.size() * sizeof(Record));
    return array;
  };
}

// The array owns the view, which owns the memory.
py::array_t<double> positions_of(Shared& self, std::string_view object) {
  auto view = std::make_unique<PositionView>(self(&Simulation::position_view, object));
  const py::capsule owner(view.get(), [](void* held) { delete static_cast<PositionView*>(held); });
  const PositionView& held = *view.release();
  py::array_t<double> array({held.size(), std::size_t{3}},
                            reinterpret_cast<const double*>(held.data()), owner);
  array.attr("setflags")(false);
  return array;
}

void take_steps(Shared& self, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    self(&Simulation::step);
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
}

auto pushing(decltype(&Simulation::apply_force) member) {
  return [member](Shared& self, std::string_view object, const Triple& vector, Part part,
                  const std::optional<Triple>& point) {
    self(member, object, vector_of(vector), part,
         point ? std::optional(vector_of(*point)) : std::nullopt);
  };
}

auto turning(decltype(&Simulation::apply_torque) member) {
  return [member](Shared& self, std::string_view object, const Triple& vector, std::size_t body) {
    self(member, object, vector_of(vector), body);
  };
}

void move_body(Shared& self, std::string_view object, const Triple& position,
               const std::optional<std::array<double, 4>>& q) {
  self(&Simulation::move_body, object, vector_of(position),
       q ? std::optional(Quaternion{(*q)[0], (*q)[1], (*q)[2], (*q)[3]}) : std::nullopt);
}

py::object cast_ray(Shared& self, const Triple& origin, const Triple& direction,
                    double max_distance) {
  const std::optional<Hit> hit =
      self(&Simulation::cast_ray, vector_of(origin), vector_of(direction), max_distance);
  if (!hit) return py::none();
  return py::make_tuple(hit->object, hit->part, hit->distance, triple_of(hit->point),
                        triple_of(hit->normal));
}

py::list contacts_of(Shared& self) {
  py::list list;
  for (const auto& [objects, bodies, point, normal, friction] : self(&Simulation::contacts)) {
    list.append(py::make_tuple(std::pair(objects[0], objects[1]), std::pair(bodies[0], bodies[1]),
                               triple_of(point), triple_of(normal), triple_of(friction)));
  }
  return list;
}

py::list breaks_of(Shared& self) {
  py::list list;
  for (const auto& [object, is_joint, index] : self(&Simulation::breaks))
    list.append(py::make_tuple(object, is_joint, index));
  return list;
}

// Python's lock is held, so only one thread draws at a time.
Image draw([[maybe_unused]] Shared& self, [[maybe_unused]] int width, [[maybe_unused]] int height) {
#ifdef TAUT_OPENGL
  const std::string json = self(&Simulation::to_json);
  return with_public_errors([&] { return picture_of(json, width, height); });
#else
  throw Error("cannot draw: this module was built with TAUT_LIBRARY_ONLY, and has no OpenGL");
#endif
}

py::array_t<std::uint8_t> picture(Shared& self, int width, int height) {
  const Image image = draw(self, width, height);
  return py::array_t<std::uint8_t>({image.height, image.width, 4}, image.rgba.data());
}

std::unique_ptr<Shared> share(const std::function<Simulation()>& make) {
  const py::gil_scoped_release released;
  return std::make_unique<Shared>(make());
}

void define_commands(py::class_<Shared>& type) {
  type.def("step", take_steps)
      .def("set",
           forwarded(py::overload_cast<std::string_view, std::string_view>(&Simulation::set)))
      .def("add", forwarded(&Simulation::add))
      .def("remove", forwarded(&Simulation::remove))
      .def("apply_force", pushing(&Simulation::apply_force))
      .def("apply_impulse", pushing(&Simulation::apply_impulse))
      .def("apply_torque", turning(&Simulation::apply_torque))
      .def("set_angular_velocity", turning(&Simulation::set_angular_velocity))
      .def("set_velocity",
           [](Shared& self, std::string_view object, const Triple& velocity, Part part) {
             self(&Simulation::set_velocity, object, vector_of(velocity), part);
           })
      .def("set_velocities",
           [](Shared& self, std::string_view object, const Doubles& velocities) {
             self(&Simulation::set_velocities, object, vectors_of(velocities));
           })
      .def("move_pins",
           [](Shared& self, std::string_view object, const std::vector<std::size_t>& pins,
              const Doubles& targets) {
             self(&Simulation::move_pins, object, pins, vectors_of(targets));
           })
      .def("move_body", move_body);
}

void define_queries(py::class_<Shared>& type) {
  type.def("time", forwarded(&Simulation::time))
      .def("timestep", forwarded(&Simulation::timestep))
      .def("save", forwarded(&Simulation::save))
      .def("to_json", forwarded(&Simulation::to_json))
      .def("objects", forwarded(&Simulation::objects))
      .def("get", forwarded(&Simulation::get))
      .def("measure", forwarded(&Simulation::measure))
      .def("positions", positions_of)
      .def("velocities", as_array<double>(&Simulation::velocities))
      .def("orientations", as_array<double>(&Simulation::orientations))
      .def("angular_velocities", as_array<double>(&Simulation::angular_velocities))
      .def("links", as_array<py::ssize_t>(&Simulation::links))
      .def("triangles", as_array<py::ssize_t>(&Simulation::triangles))
      .def("cast_ray", cast_ray)
      .def("contacts", contacts_of)
      .def("breaks", breaks_of)
      .def("fallback", forwarded(&Simulation::fallback))
      .def("picture", picture)
      .def("png", [](Shared& self, int width,
                     int height) { return py::bytes(encode_png(draw(self, width, height))); })
      .def("copy", [](Shared& self) {
        return std::make_unique<Shared>(
            self([](const Simulation& simulation) { return simulation; }));
      });
}

void define_module(py::module_& module) {
#ifdef TAUT_OPENGL
  enable_gpu_backend();
#endif
  const auto& error = py::register_exception<Error>(module, "Error", PyExc_RuntimeError);
  const auto& blow_up = py::register_exception<BlowUpError>(module, "BlowUpError", error);
  error.attr("__doc__") =
      "Bad input, or a file that cannot be read or written. Nothing has changed.";
  blow_up.attr("__doc__") = "A step left something not finite. The last good state is kept.";
  error.attr("__module__") = "taut";
  blow_up.attr("__module__") = "taut";
  module.attr("version") = TAUT_VERSION;

  py::class_<Shared> type(module, "Core");
  define_commands(type);
  define_queries(type);
  module.def("load",
             [](const std::string& name) { return share([&] { return Simulation::load(name); }); });
  module.def("from_json", [](const std::string& json) {
    return share([&] { return Simulation::from_json(json); });
  });
  module.def("presets", [] {
    std::vector<std::string> names;
    for (const Preset& preset : presets()) names.push_back(preset.name);
    return names;
  });
}

}  // namespace
}  // namespace taut::python

PYBIND11_MODULE(_core, module) {  // NOLINT: pybind11's own code
  taut::python::define_module(module);
}
