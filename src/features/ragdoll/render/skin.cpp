#include "features/ragdoll/render/skin.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/ext/matrix_int3x3.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numeric>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/dual_quaternion.hpp>

#include "features/ragdoll/scene/skeleton.hpp"
#include "physics/geometry/shapes.hpp"
#include "physics/math/math.hpp"

namespace taut {
namespace {

// The zero isosurface of a signed distance field.
struct SurfaceNet {
  std::vector<Vec3> points;
  std::vector<Vec3> normals;
  std::vector<std::array<Index, 4>> quads;  // anticlockwise seen from outside
};

using Field = std::function<double(const Vec3&)>;

Vec3 unit_gradient(const Field& field, const Vec3& point, double step) {
  Vec3 gradient{0};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 offset{0};
    offset[axis] = step;
    gradient[axis] = field(point + offset) - field(point - offset);
  }
  return length(gradient) > 0 ? normalize(gradient) : Vec3(0, 1, 0);
}

// Surface nets (Gibson 1998): samples the field on a grid, puts a vertex in each cell that the
// surface crosses, and makes a quad of the four around each edge with a sign change. Vertices are
// projected onto the surface instead of relaxed. The surface must lie within `box`.
SurfaceNet make_surface_net(const Field& field, const Aabb& box, double cell) {
  const glm::ivec3 counts = glm::ivec3((box.high - box.low) / cell) + 3;  // of nodes
  const Vec3 low = (box.low + box.high - Vec3(counts - 1) * cell) / 2.0;
  const auto index_of = [&](const glm::ivec3& node) {
    return (static_cast<std::size_t>(node.z) * counts.y + node.y) * counts.x + node.x;
  };

  std::vector<bool> inside(static_cast<std::size_t>(counts.x) * counts.y * counts.z);
  for (int z = 0; z < counts.z; ++z) {
    for (int y = 0; y < counts.y; ++y) {
      for (int x = 0; x < counts.x;) {
        const double distance = field(low + Vec3(x, y, z) * cell);
        inside[index_of({x, y, z})] = distance < 0;
        // Far outside, the distance tells how many nodes can be skipped.
        x += std::max(1, static_cast<int>(0.7 * distance / cell));
      }
    }
  }

  SurfaceNet net;
  std::vector<Index> vertices(inside.size(), no_index);  // for each cell, by its lowest corner
  // The cell's centre, projected onto the surface by two steps of p ← p − f(p)·∇f/|∇f|.
  const auto vertex = [&](const glm::ivec3& corner) {
    Index& index = vertices[index_of(corner)];
    if (index != no_index) return index;
    index = static_cast<Index>(net.points.size());
    Vec3 point = low + (Vec3(corner) + 0.5) * cell;
    point -= unit_gradient(field, point, cell / 3) * field(point);
    net.normals.push_back(unit_gradient(field, point, cell / 3));
    net.points.push_back(point - net.normals.back() * field(point));
    return index;
  };
  const auto add_quads_at = [&](const glm::ivec3& node) {
    const glm::imat3x3 unit(1);
    const bool starts_inside = inside[index_of(node)];
    for (int axis = 0; axis < 3; ++axis) {
      if (starts_inside == inside[index_of(node + unit[axis])]) continue;
      const glm::ivec3 u = unit[(axis + (starts_inside ? 1 : 2)) % 3];
      const glm::ivec3 v = unit[(axis + (starts_inside ? 2 : 1)) % 3];
      net.quads.push_back({vertex(node - u - v), vertex(node - v), vertex(node), vertex(node - u)});
    }
  };
  for (int z = 1; z + 1 < counts.z; ++z) {
    for (int y = 1; y + 1 < counts.y; ++y) {
      for (int x = 1; x + 1 < counts.x; ++x) add_quads_at({x, y, z});
    }
  }
  return net;
}

// A cone with round ends, then scaled along the axes by `stretch`.
struct RoundCone {
  Vec3 from{0};
  double from_radius = 0;
  Vec3 to{0};
  double to_radius = 0;
  Vec3 stretch{1};
};

// In the order of skeleton(): the trunk, and then twice the six bones of one side.
enum class BoneType : std::uint8_t {
  pelvis,
  abdomen,
  chest,
  head,
  upper_arm,
  forearm,
  hand,
  thigh,
  shin,
  foot
};
constexpr std::size_t trunk_bones = 4;
constexpr std::size_t side_bones = 6;

BoneType bone_type(std::size_t bone) {
  return static_cast<BoneType>(
      bone < trunk_bones ? bone : trunk_bones + (bone - trunk_bones) % side_bones);
}

// Quadratic smooth minimum (Quilez 2013), with k = `width`:
//   min(a, b) − max(k − |a − b|, 0)² / (4k).
double smooth_min(double a, double b, double width) {
  const double overlap = std::max(width - std::abs(a - b), 0.0);
  return std::min(a, b) - (overlap > 0 ? overlap * overlap / (4 * width) : 0);
}

double round_cone_distance(const RoundCone& cone, const Vec3& point) {
  const Vec3 along = (cone.to - cone.from) / cone.stretch;
  const Vec3 arm = (point - cone.from) / cone.stretch;
  const double t = std::clamp(dot(arm, along) / (length_squared(along) + 1e-12), 0.0, 1.0);
  const Vec3 out = arm - along * t;
  const double radial_distance = length(out) + 1e-12;
  const double unstretched = radial_distance / (length(out / cone.stretch) + 1e-12);
  return (radial_distance - std::lerp(cone.from_radius, cone.to_radius, t)) * unstretched;
}

// Two cones from the bone's joint to the next joint, widest a third of the way along and
// `forward_offset` in front of the bone. `radius_factors` multiply the bone's radius.
std::vector<RoundCone> limb(std::size_t index, const Vec3& radius_factors, double forward_offset) {
  const Bone& bone = skeleton()[index];
  const auto to_local = [&bone](const Vec3& point) {
    return conjugate(bone.pose.orientation) * (point - bone.pose.position);
  };
  const Vec3 from = to_local(bone.joint.point);
  const Vec3 to = to_local(skeleton()[index + 1].joint.point);
  const Vec3 widest_point = mix(from, to, 0.33) + Vec3(0, 0, forward_offset);
  const Vec3 radii = radius_factors * bone.shape.radius;
  return {{from, radii.x, widest_point, radii.y}, {widest_point, radii.y, to, radii.z}};
}

// Adds the mirror image of each cone that lies to the left.
std::vector<RoundCone> symmetric(std::vector<RoundCone> cones) {
  constexpr Vec3 mirror(-1, 1, 1);
  for (std::size_t i = cones.size(); i-- > 0;) {
    const RoundCone cone = cones[i];
    if (cone.to.x <= 0) continue;
    cones.push_back(
        {cone.from * mirror, cone.from_radius, cone.to * mirror, cone.to_radius, cone.stretch});
  }
  return cones;
}

// Relative to the bone's centre: in the ragdoll's axes for the trunk, and in the bone's for the
// rest.
std::vector<RoundCone> cones_of(std::size_t bone) {
  switch (bone_type(bone)) {
    case BoneType::pelvis:
      return symmetric({{{0, 0.05, 0}, 0.098, {0, -0.025, 0}, 0.104, {1.5, 1, 1.02}},
                        {{0.05, 0, -0.015}, 0.07, {0.07, -0.055, -0.032}, 0.08}});
    case BoneType::abdomen:
      return {{{0, -0.06, 0.002}, 0.1, {0, 0.06, 0.006}, 0.101, {1.4, 1, 1.04}}};
    case BoneType::chest:
      return symmetric({{{0, -0.13, 0.006}, 0.102, {0, 0.025, 0}, 0.122, {1.36, 1, 0.96}},
                        {{0, 0.1, -0.016}, 0.074, {0.165, 0.086, -0.002}, 0.054},
                        {{0.03, 0.02, 0.046}, 0.07, {0.085, 0.035, 0.034}, 0.066}});
    case BoneType::head:
      return {{{0, 0.032, -0.014}, 0.091, {0, 0.034, 0.002}, 0.089, {0.86, 1, 1}},
              {{0, 0.005, 0.016}, 0.074, {0, -0.062, 0.036}, 0.044, {0.92, 1, 1}},
              {{0, 0.006, 0.08}, 0.01, {0, -0.02, 0.09}, 0.015},
              {{0, -0.15, -0.022}, 0.055, {0, -0.05, -0.016}, 0.05}};
    case BoneType::upper_arm:
      return limb(bone, {0.98, 1.08, 0.82}, 0.003);
    case BoneType::forearm:
      return limb(bone, {0.99, 1.1, 0.7}, 0);
    case BoneType::hand:
      return {{{0, 0.07, 0}, 0.026, {0, 0.012, 0}, 0.04, {0.48, 1, 1}},
              {{0, 0.012, 0}, 0.036, {0, -0.056, 0}, 0.029, {0.5, 1, 1}},
              {{0, 0.05, 0.022}, 0.016, {0, -0.004, 0.06}, 0.013}};
    case BoneType::thigh:
      return limb(bone, {1.1, 1.1, 0.76}, 0.008);
    case BoneType::shin:
      return limb(bone, {1.03, 1.14, 0.66}, -0.014);
    case BoneType::foot:
      return {{{0, 0.002, -0.09}, 0.036, {0, 0.045, -0.055}, 0.03},
              {{0, 0.004, -0.06}, 0.036, {0, -0.012, 0.104}, 0.022, {1.1, 1, 1}},
              {{0, -0.004, 0.01}, 0.026, {0, -0.014, 0.09}, 0.019, {2, 1, 1}}};
  }
  return {};
}

// The width of the smooth minimum between a bone and its parent, in m.
double blend_radius_of(BoneType type) {
  if (type == BoneType::upper_arm || type == BoneType::thigh || type == BoneType::head)
    return 0.035;
  return type == BoneType::abdomen || type == BoneType::chest ? 0.008 : 0.003;
}

// The signed distance field of the person that skeleton() describes: a few round cones on each
// bone, blended by a smooth minimum only between bones that share a joint.
class RagdollSdf {
 public:
  struct Sample {
    double distance = 0;  // m; negative inside
    Index bone = 0;       // the nearest
  };

  RagdollSdf() {
    for (const Bone& bone : skeleton()) {
      const bool trunk = parts_.size() < trunk_bones;
      BoneSdf part{bone.pose.position, trunk ? Quat(1, 0, 0, 0) : conjugate(bone.pose.orientation),
                   cones_of(parts_.size())};
      part.blend_radius = part.cones.size() > 2 || trunk ? 0.018 : 0;  // a limb is smooth already
      for (const RoundCone& cone : part.cones) {
        const double max_stretch = std::max({cone.stretch.x, cone.stretch.y, cone.stretch.z});
        part.bounding_radius =
            std::max({part.bounding_radius, length(cone.from) + max_stretch * cone.from_radius,
                      length(cone.to) + max_stretch * cone.to_radius});
      }
      parts_.push_back(std::move(part));
    }
  }

  [[nodiscard]] Sample at(const Vec3& point) const {
    // Blending only near the joint keeps an arm from merging with the ribs.
    constexpr double blend_range = 0.2;  // m
    const std::vector<Bone>& bones = skeleton();
    std::array<double, trunk_bones + 2 * side_bones> distances{};
    Sample sample{infinity};
    for (Index i = 0; i < distances.size(); ++i) {
      distances[i] = parts_[i].distance_to(point);
      if (distances[i] < distances[sample.bone]) sample.bone = i;
      if (bones[i].parent == no_index) continue;
      const double falloff =
          1 - length_squared(point - bones[i].joint.point) / (blend_range * blend_range);
      sample.distance =
          std::min(sample.distance, smooth_min(distances[i], distances[bones[i].parent],
                                               blend_radius_of(bone_type(i)) * falloff));
    }
    return sample;
  }

  [[nodiscard]] static Aabb bounds() {
    constexpr double margin = 0.05;  // m
    Aabb box;
    for (const Bone& bone : skeleton()) {
      const Aabb bone_box = aabb_of(bone.shape, bone.pose);
      box = merged(box, {bone_box.low - margin, bone_box.high + margin});
    }
    return box;
  }

 private:
  struct BoneSdf {
    Vec3 origin{0};
    Quat to_local{1, 0, 0, 0};
    std::vector<RoundCone> cones;
    double blend_radius = 0;     // m, between its cones
    double bounding_radius = 0;  // from the origin

    [[nodiscard]] double distance_to(const Vec3& point) const {
      constexpr double far = 0.06;  // m, beyond any blend radius
      const double lower_bound = distance(point, origin) - bounding_radius;
      if (lower_bound > far) return lower_bound;
      const Vec3 local = to_local * (point - origin);
      double min_distance = infinity;
      for (const RoundCone& cone : cones)
        min_distance = smooth_min(min_distance, round_cone_distance(cone, local), blend_radius);
      return min_distance;
    }
  };

  std::vector<BoneSdf> parts_;  // for each bone
};

// Laplacian smoothing over the surface: each iteration replaces a vertex's value by the mean of the
// means of the quads around it. Each vertex has `width` values. The blur has a standard deviation
// of `metres`.
template <typename T>
void diffuse(const SurfaceNet& net, std::size_t width, double metres, double cell,
             std::vector<T>& values) {
  const auto iterations = std::lround(2.5 * metres * metres / (cell * cell));
  std::vector<float> divisors(net.points.size());
  for (const auto& quad : net.quads) {
    for (const Index corner : quad) divisors[corner] += 4;
  }
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::vector<T> next(values.size(), T(0));
    for (const auto& quad : net.quads) {
      for (std::size_t i = 0; i < width; ++i) {
        T sum(0);
        for (const Index corner : quad) sum += values[corner * width + i];
        for (const Index corner : quad) next[corner * width + i] += sum / divisors[corner];
      }
    }
    values = std::move(next);
  }
}

// Skinning weights: for each vertex, one for each bone. A vertex starts with weight 1 for its
// nearest bone. Diffusing along the surface spreads weights across joints, but not across the gap
// between the thighs.
std::vector<float> bone_weights(const RagdollSdf& sdf, const SurfaceNet& net, double cell) {
  const std::size_t bones = skeleton().size();
  std::vector<float> weights(net.points.size() * bones);
  for (std::size_t i = 0; i < net.points.size(); ++i)
    weights[i * bones + sdf.at(net.points[i]).bone] = 1;
  diffuse(net, bones, 0.032, cell, weights);
  return weights;
}

void keep_largest_weights(std::span<float> weights, Skin::Vertex& vertex) {
  for (std::size_t i = 0; i < vertex.bones.size(); ++i) {
    const auto largest = std::ranges::max_element(weights);
    vertex.bones[i] = static_cast<std::uint8_t>(largest - weights.begin());
    vertex.weights[i] = *largest > 0.002F ? *largest : 0;
    *largest = 0;
  }
  const float sum = std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0.F);
  for (float& weight : vertex.weights) weight /= sum;
}

// Each bone's transform from the bind pose to its current pose. Of q and −q, each takes the one
// nearer its parent's, so that blends follow the shorter arc.
std::vector<glm::dualquat> bone_transforms(std::span<const Pose> poses, double scale) {
  std::vector<glm::dualquat> transforms;
  for (const Bone& bone : skeleton()) {
    const Pose& pose = poses[transforms.size()];
    const Quat exact = pose.orientation * conjugate(bone.pose.orientation);
    const glm::vec3 translation(pose.position - exact * (bone.pose.position * scale));
    glm::quat rotation(exact);
    if (bone.parent != no_index && dot(rotation, transforms[bone.parent].real) < 0)
      rotation = -rotation;
    transforms.emplace_back(rotation, translation);
  }
  return transforms;
}

}  // namespace

Skin make_skin(Detail detail) {
  const double cell = std::array{0.04, 0.026, 0.017}[static_cast<std::size_t>(detail)];
  const double padding = std::max(0.0, 0.3 * cell - 0.006);  // or a coarse grid would miss a hand
  const RagdollSdf sdf;
  const Field field = [&](const Vec3& point) { return sdf.at(point).distance - padding; };
  const SurfaceNet net = make_surface_net(field, RagdollSdf::bounds(), cell);
  std::vector<float> weights = bone_weights(sdf, net, cell);
  // Smoothed, or the lighting would show the separate cones.
  std::vector<glm::vec3> normals(net.normals.begin(), net.normals.end());
  diffuse(net, 1, 0.016, cell, normals);

  Skin skin;
  const std::size_t bones = skeleton().size();
  for (std::size_t i = 0; i < net.points.size(); ++i) {
    skin.vertices.push_back({net.points[i] - net.normals[i] * padding, normalize(normals[i])});
    keep_largest_weights(std::span(weights).subspan(i * bones, bones), skin.vertices.back());
  }
  for (const auto& [a, b, c, d] : net.quads)
    skin.indices.insert(skin.indices.end(), {a, b, c, a, c, d});
  return skin;
}

void add_skin(const Skin& skin, std::span<const Pose> poses, std::span<const Color> colors,
              double scale, Mesh& mesh) {
  const std::vector<glm::dualquat> transforms = bone_transforms(poses, scale);
  const std::uint32_t first = mesh.next_vertex();
  for (const Skin::Vertex& vertex : skin.vertices) {
    glm::dualquat blended = transforms[vertex.bones[0]] * vertex.weights[0];
    for (std::size_t i = 1; i < vertex.bones.size() && vertex.weights[i] > 0; ++i)
      blended = blended + transforms[vertex.bones[i]] * vertex.weights[i];
    blended = normalize(blended);
    mesh.vertices.push_back(
        {blended * (vertex.position * static_cast<float>(scale)), blended.real * vertex.normal,
         blend(colors[vertex.bones[0]], colors[vertex.bones[1]], vertex.weights[1])});
  }
  for (const std::uint32_t index : skin.indices) mesh.indices.push_back(first + index);
}

}  // namespace taut
