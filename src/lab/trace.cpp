#include "lab/trace.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "io/json.hpp"
#include "physics/queries.hpp"
#include "scene/object_type.hpp"

namespace taut {

namespace {

void append(std::string& out, double number) {
  if (std::isfinite(number)) {
    fmt::format_to(std::back_inserter(out), FMT_COMPILE("{}"), number);
  } else {
    out += "null";
  }
}

template <typename... Items>
void append(std::string& out, const std::tuple<Items...>& items);

void append(std::string& out, const Vec3& vector) {
  append(out, std::tuple(vector.x, vector.y, vector.z));
}

void append(std::string& out, const Quat& q) {
  append(out, std::tuple(q.w, q.x, q.y, q.z));
}

// As a list.
template <typename... Items>
void append(std::string& out, const std::tuple<Items...>& items) {
  out += '[';
  std::apply([&](const Items&... item) { ((append(out, item), out += ','), ...); }, items);
  out.back() = ']';
}

// Writes `"key":[...],` with `item(index)` for each of the indices.
template <typename Item>
void append_list(std::string& out, std::string_view key, const std::vector<Index>& indices,
                 const Item& item) {
  out.append("\"").append(key).append("\":[");
  for (const Index index : indices) {
    append(out, item(index));
    out += ',';
  }
  if (!indices.empty()) out.pop_back();
  out += "],";
}

std::string particle_topology_json(const Topology& topology, const Object& object) {
  const auto local = [&](Index particle) {
    return local_index(topology.objects[topology.particles[particle].object], particle);
  };
  std::string out;
  append_list(out, "mass", object.particles, [&](Index i) { return topology.particles[i].mass; });
  append_list(out, "links", object.links, [&](Index i) {
    return std::tuple(local(topology.links[i].a), local(topology.links[i].b));
  });
  append_list(out, "rest", object.links, [&](Index i) { return topology.links[i].rest_length(); });
  append_list(out, "triangles", object.triangles, [&](Index i) {
    const auto [a, b, c] = topology.triangles[i];
    return std::tuple(local(a), local(b), local(c));
  });
  return out;
}

std::string body_topology_json(const Topology& topology, const Object& object) {
  std::string out;
  append_list(out, "mass", object.bodies, [&](Index i) { return topology.bodies[i].mass; });
  append_list(out, "inertia", object.bodies, [&](Index i) { return topology.bodies[i].inertia; });
  if (object.figure == nullptr || !object.figure->traces_joints) return out;
  const auto local = [&](Index body) {
    return static_cast<Index>(std::ranges::find(object.bodies, body) - object.bodies.begin());
  };
  // A joint's two bodies, by index within their object, and its anchor in each body's local frame.
  append_list(out, "joints", object.joints, [&](Index i) {
    const Joint& joint = topology.joints[i];
    return std::tuple(local(joint.a), local(joint.b), joint.frame_a.position,
                      joint.frame_b.position);
  });
  return out;
}

void append_body_motion(std::string& out, const State& state, const Object& object) {
  append_list(out, "x", object.bodies, [&](Index i) { return state.bodies[i].position; });
  append_list(out, "v", object.bodies, [&](Index i) { return state.bodies[i].velocity; });
  append_list(out, "q", object.bodies, [&](Index i) { return state.bodies[i].orientation; });
  append_list(out, "spin", object.bodies,
              [&](Index i) { return state.bodies[i].angular_velocity; });
}

void append_particle_motion(std::string& out, const State& state, const Object& object) {
  append_list(out, "x", object.particles, [&](Index i) { return state.position[i]; });
  append_list(out, "v", object.particles, [&](Index i) { return state.velocity[i]; });
  append_list(out, "tension", object.links,
              [&](Index i) { return i < state.tension.size() ? state.tension[i] : 0.0; });
}

}  // namespace

std::string Trace::line(const World& world) {
  const Topology& topology = *world.topology;
  const bool changed = std::exchange(topology_, world.topology) != world.topology;
  topology_json_.resize(topology.objects.size());

  std::string out = R"({"t":)";
  append(out, world.state.clock.time());
  out += R"(,"objects":{)";
  for (std::size_t i = 0; i < topology.objects.size(); ++i) {
    const Object& object = topology.objects[i];
    const bool has_bodies = !object.bodies.empty();
    if (!has_bodies && object.particles.empty()) continue;
    if (out.back() == '}') out += ',';
    out += json_string(object.name) + ":{";
    if (has_bodies) {
      append_body_motion(out, world.state, object);
    } else {
      append_particle_motion(out, world.state, object);
    }
    if (changed) {
      std::string json = has_bodies ? body_topology_json(topology, object)
                                    : particle_topology_json(topology, object);
      if (json != topology_json_[i]) out += json;
      topology_json_[i] = std::move(json);
    }
    out.back() = '}';  // in place of the last comma
  }
  out += "}}\n";
  return out;
}

}  // namespace taut
