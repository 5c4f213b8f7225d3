// A glTF scene is a tree of nodes, each with a transform and optionally a mesh. All the meshes are
// merged into one model, in the pose that the file has with no animation applied. A vertex is
// morphed, then skinned or else moved by its node, as the glTF 2.0 specification orders them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "io/errors.hpp"
#include "io/mesh/gltf_document.hpp"
#include "io/mesh/gltf_file.hpp"
#include "io/mesh/gltf_materials.hpp"
#include "io/mesh/raw_model.hpp"

namespace taut {
namespace {

// T·R·S. Each pointer may be null.
glm::dmat4 trs_matrix(const double* translation, const double* q, const double* scaling) {
  glm::dmat4 matrix(1);
  if (translation != nullptr) matrix = translate(matrix, glm::make_vec3(translation));
  if (q != nullptr) matrix *= mat4_cast(normalize(Quat(q[3], q[0], q[1], q[2])));
  return scaling != nullptr ? scale(matrix, glm::make_vec3(scaling)) : matrix;
}

const double* element_or_null(const std::vector<double>& numbers, std::size_t first = 0) {
  return numbers.empty() ? nullptr : &numbers[first];
}

glm::dmat4 local_transform(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  return trs_matrix(element_or_null(node.translation), element_or_null(node.rotation),
                    element_or_null(node.scale));
}

// A mesh as one node shows it.
struct ShownMesh {
  int mesh = 0;
  int skin = -1;
  std::vector<double> weights;  // of its morph targets, if the node overrides the mesh's
  Value instancing;             // the attributes of EXT_mesh_gpu_instancing, or null
  glm::dmat4 transform{1};
};

struct NodeTree {
  std::vector<std::optional<glm::dmat4>> transforms;  // of each node, to the model's frame
  std::vector<ShownMesh> shown;                       // breadth first
};

// Visits nodes breadth first. Those that are not `in_scene` matter only as joints.
void descend(const GltfFile& file, const std::vector<int>& roots, bool in_scene, NodeTree& tree) {
  struct Visit {
    int node = 0;
    glm::dmat4 parent{1};
    bool visible = true;
  };
  std::vector<Visit> queue;
  queue.reserve(roots.size());
  for (const int root : roots) queue.push_back({.node = root, .visible = in_scene});
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const Visit visit = queue[i];
    const tinygltf::Node& node = gltf_item(file.model().nodes, visit.node, "node");
    std::optional<glm::dmat4>& known = tree.transforms[static_cast<std::size_t>(visit.node)];
    if (known && in_scene)
      throw InputError(fmt::format("node {} is in the scene twice", visit.node));
    if (known) continue;
    const glm::dmat4 transform = known.emplace(visit.parent * local_transform(node));
    const Value& extensions = gltf_member(file.item("nodes", visit.node), {"extensions"});
    const bool visible = visit.visible && gltf_member(extensions, {"KHR_node_visibility",
                                                                   "visible"}) != Value(false);
    if (visible && node.mesh >= 0) {
      tree.shown.push_back(
          {.mesh = node.mesh,
           .skin = node.skin,
           .weights = node.weights,
           .instancing = gltf_member(extensions, {"EXT_mesh_gpu_instancing", "attributes"}),
           .transform = transform});
    }
    for (const int child : node.children) {
      queue.push_back({.node = child, .parent = transform, .visible = visible});
    }
  }
}

std::vector<int> parentless_nodes(const tinygltf::Model& model) {
  std::vector<int> nodes(model.nodes.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      if (child >= 0 && child < std::ssize(nodes)) nodes[static_cast<std::size_t>(child)] = -1;
    }
  }
  std::erase(nodes, -1);
  return nodes;
}

// A file with no scene shows all its nodes, and one whose nodes have no mesh, all its meshes.
NodeTree node_tree(const GltfFile& file) {
  const tinygltf::Model& model = file.model();
  NodeTree tree{.transforms = std::vector<std::optional<glm::dmat4>>(model.nodes.size())};
  const bool has_scene = !model.scenes.empty();
  if (has_scene) {
    descend(file, gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes, true,
            tree);
  }
  descend(file, parentless_nodes(model), !has_scene, tree);
  if (!has_scene && tree.shown.empty()) {
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh)
      tree.shown.push_back({.mesh = mesh});
  }
  return tree;
}

constexpr std::array<std::string_view, 3> instance_attributes{"TRANSLATION", "ROTATION", "SCALE"};

std::size_t instance_count(const GltfFile& file, const ShownMesh& shown) {
  std::optional<std::size_t> count;
  for (const std::string_view key : instance_attributes) {
    const int accessor = gltf_index(shown.instancing, key);
    if (accessor >= 0) count = std::max(count.value_or(0), file.count(accessor));
  }
  return count.value_or(1);
}

bool has_faces(const tinygltf::Primitive& primitive) {
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

std::size_t triangle_count(int mode, std::size_t indices) {
  return mode == TINYGLTF_MODE_TRIANGLES ? indices / 3 : std::max<std::size_t>(indices, 2) - 2;
}

// The positions of a triangle's corners in the indices of a triangle list, strip or fan.
std::array<std::size_t, 3> corners_of(int mode, std::size_t triangle) {
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, triangle + 1, triangle + 2};
  if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
  return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
}

// Counts from the accessors alone, so it reads no buffer.
void check_size(const GltfFile& file, const NodeTree& tree) {
  double vertices = 0;
  double triangles = 0;
  for (const ShownMesh& shown : tree.shown) {
    const auto instances = static_cast<double>(instance_count(file, shown));
    for (const auto& primitive : gltf_item(file.model().meshes, shown.mesh, "mesh").primitives) {
      if (!has_faces(primitive)) continue;
      const std::size_t points = file.count(primitive.attributes.at("POSITION"));
      const std::size_t indices = primitive.indices >= 0 ? file.count(primitive.indices) : points;
      vertices += instances * static_cast<double>(std::max<std::size_t>(points, 1));
      triangles += instances * static_cast<double>(triangle_count(primitive.mode, indices));
    }
    if (vertices > max_model_vertices || triangles > max_model_triangles) {
      throw InputError(fmt::format("it is past the limit of {} triangles and {} vertices",
                                   max_model_triangles, max_model_vertices));
    }
  }
}

class GltfReader {
 public:
  explicit GltfReader(GltfFile& file) : file_(file), tree_(node_tree(file)) {}

  RawModel read() {
    check_size(file_, tree_);
    for (const ShownMesh& shown : tree_.shown) {
      const tinygltf::Mesh& mesh = gltf_item(file_.model().meshes, shown.mesh, "mesh");
      for (const tinygltf::Primitive& primitive : mesh.primitives) {
        if (has_faces(primitive)) {
          add_primitive(primitive, shown.weights.empty() ? mesh.weights : shown.weights, shown);
        } else {
          ++lines_;
        }
      }
    }
    note_what_is_left();
    return std::move(model_);
  }

 private:
  void note_what_is_left() {
    const Value& document = file_.document();
    model_.note_skipped(lines_, "set of points or lines", "sets of points or lines");
    model_.note_skipped(gltf_list(document, "animations").size(), "animation", "animations");
    model_.note_skipped(std::max<std::size_t>(file_.model().scenes.size(), 1) - 1, "other scene",
                        "other scenes");
    for (const Value& name : gltf_list(document, "extensionsUsed")) {
      if (!name.is_string() || supports_gltf_extension(name.string())) continue;
      model_.note(fmt::format("skipped its optional extension {:.60}", name.string()));
    }
  }

  void add_primitive(const tinygltf::Primitive& primitive, const std::vector<double>& weights,
                     const ShownMesh& shown) {
    std::vector<Vec3> points = morphed_points(primitive, weights);
    const bool skinned = shown.skin >= 0 && primitive.attributes.contains("JOINTS_0");
    const bool skin_mirrors = skinned && apply_skin(primitive, joint_matrices(shown.skin), points);
    const std::vector<Index> corners = triangle_corners(primitive, points.size());
    const GltfSurface surface = materials_.read(primitive, points.size());
    model_.has_uvs = model_.has_uvs || !surface.uvs.empty();

    for (const glm::dmat4& instance : instance_transforms(shown)) {
      // The joints alone place a skinned mesh.
      const glm::dmat4 transform = skinned ? instance : shown.transform * instance;
      const bool mirrored = (determinant(transform) < 0) != skin_mirrors;
      const auto first = static_cast<Index>(model_.points.size());
      for (const Vec3& point : points) model_.points.emplace_back(transform * glm::dvec4(point, 1));
      for (std::size_t i = 0; i < corners.size(); ++i) {
        model_.corners.push_back({.point = first + corners[i]});
        if (!surface.uvs.empty()) model_.corners.back().uv = surface.uvs[corners[i]];
        if (mirrored && i % 3 == 2) std::swap(model_.corners.back(), model_.corners.end()[-2]);
      }
      model_.face_sizes.resize(model_.corners.size() / 3, 3);
      if (surface.textured) model_.textured_faces += corners.size() / 3;
    }
  }

  std::vector<Index> triangle_corners(const tinygltf::Primitive& primitive, std::size_t count) {
    std::vector<double> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (primitive.indices >= 0) order = file_.numbers(primitive.indices, 1);
    std::vector<Index> corners;
    for (std::size_t i = 0; i < triangle_count(primitive.mode, order.size()); ++i) {
      for (const std::size_t corner : corners_of(primitive.mode, i)) {
        const bool within = order[corner] >= 0 && order[corner] < static_cast<double>(count);
        if (!within) {
          throw InputError(
              fmt::format("a face names vertex {}, but there are only {}", order[corner], count));
        }
        corners.push_back(static_cast<Index>(order[corner]));
      }
    }
    return corners;
  }

  // p + Σ wᵢ·dᵢ, where dᵢ is the displacement in morph target i.
  std::vector<Vec3> morphed_points(const tinygltf::Primitive& primitive,
                                   const std::vector<double>& weights) {
    const std::vector<double> base = file_.numbers(primitive.attributes.at("POSITION"), 3);
    std::vector<Vec3> points(base.size() / 3);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = glm::make_vec3(&base[3 * i]);
    for (std::size_t k = 0; k < std::min(weights.size(), primitive.targets.size()); ++k) {
      const auto target = primitive.targets[k].find("POSITION");
      if (weights[k] == 0 || target == primitive.targets[k].end()) continue;
      const std::vector<double> moves = file_.numbers(target->second, 3, points.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] += weights[k] * glm::make_vec3(&moves[3 * i]);
      }
    }
    return points;
  }

  // For each joint, its node's transform times its inverse bind matrix.
  const std::vector<glm::dmat4>& joint_matrices(int index) {
    const auto [entry, is_new] = skins_.try_emplace(index);
    std::vector<glm::dmat4>& matrices = entry->second;
    if (!is_new) return matrices;
    const tinygltf::Skin& skin = gltf_item(file_.model().skins, index, "skin");
    std::vector<double> inverse_binds;
    if (skin.inverseBindMatrices >= 0) {
      inverse_binds = file_.numbers(skin.inverseBindMatrices, 16, skin.joints.size());
    }
    for (const int joint : skin.joints) {
      const std::optional<glm::dmat4>& pose = gltf_item(tree_.transforms, joint, "node");
      if (!pose) throw InputError(fmt::format("node {} descends from itself", joint));
      const double* inverse_bind = element_or_null(inverse_binds, 16 * matrices.size());
      matrices.push_back(inverse_bind != nullptr ? *pose * glm::make_mat4(inverse_bind) : *pose);
    }
    return matrices;
  }

  // Linear blend skinning: p' = Σ wᵢ·Mᵢ·p / Σ wᵢ, over four joints in each set of attributes. A
  // vertex with no weight follows the first joint. Returns whether the joints mirror the mesh.
  bool apply_skin(const tinygltf::Primitive& primitive, const std::vector<glm::dmat4>& matrices,
                  std::vector<Vec3>& points) {
    std::vector<glm::dvec4> sums(points.size(), glm::dvec4(0));  // Σ wᵢ·Mᵢ·p, and Σ wᵢ
    double handedness = 0;
    for (int set = 0; primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
      const auto attribute = [&](std::string_view name) {
        const auto found = primitive.attributes.find(fmt::format("{}_{}", name, set));
        if (found == primitive.attributes.end()) {
          throw InputError(fmt::format("a mesh has JOINTS_{0} but no WEIGHTS_{0}", set));
        }
        return file_.numbers(found->second, 4, points.size());
      };
      const std::vector<double> joints = attribute("JOINTS");
      const std::vector<double> weights = attribute("WEIGHTS");
      for (std::size_t i = 0; i < 4 * points.size(); ++i) {
        if (weights[i] == 0) continue;
        const bool within = joints[i] >= 0 && joints[i] < static_cast<double>(matrices.size());
        if (!within) {
          throw InputError(fmt::format("a vertex names joint {}, but its skin has only {}",
                                       joints[i], matrices.size()));
        }
        const glm::dmat4& matrix = matrices[static_cast<std::size_t>(joints[i])];
        sums[i / 4] += weights[i] * glm::dvec4(Vec3(matrix * glm::dvec4(points[i / 4], 1)), 1);
        handedness += weights[i] * determinant(glm::dmat3(matrix));
      }
    }
    const glm::dmat4& first_joint = gltf_item(matrices, 0, "joint");
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i] = sums[i].w != 0 ? sums[i] / sums[i].w : first_joint * glm::dvec4(points[i], 1);
    }
    return handedness < 0;
  }

  // In the node's frame. Without instancing there is one, the identity.
  std::vector<glm::dmat4> instance_transforms(const ShownMesh& shown) {
    std::vector<glm::dmat4> transforms(instance_count(file_, shown));
    const auto attribute = [&](std::size_t which, std::size_t width) {
      const int accessor = gltf_index(shown.instancing, instance_attributes[which]);
      return accessor < 0 ? std::vector<double>()
                          : file_.numbers(accessor, width, transforms.size());
    };
    const std::vector<double> translations = attribute(0, 3);
    const std::vector<double> rotations = attribute(1, 4);
    const std::vector<double> scales = attribute(2, 3);
    for (std::size_t i = 0; i < transforms.size(); ++i) {
      transforms[i] = trs_matrix(element_or_null(translations, 3 * i),
                                 element_or_null(rotations, 4 * i), element_or_null(scales, 3 * i));
    }
    return transforms;
  }

  GltfFile& file_;
  NodeTree tree_;
  RawModel model_;
  GltfMaterials materials_{file_, model_};
  std::map<int, std::vector<glm::dmat4>> skins_;
  std::size_t lines_ = 0;  // primitives that have no faces
};

}  // namespace

RawModel parse_gltf(std::string bytes, const std::string& source, const FileLoader& read) {
  const bool binary = bytes.starts_with("glTF");
  const GlbChunks chunks = binary ? split_glb(bytes, source) : GlbChunks{.json = bytes};
  // Parsing inline data takes seconds, so the size is first checked without it.
  if (std::string rest = without_inline_data(chunks.json); !rest.empty()) {
    const Value outline = parse_gltf_document(std::move(rest), source);
    with_error_prefix(source + ": ", [&] {
      const GltfFile file(outline, {}, read);
      check_size(file, node_tree(file));
    });
  }
  const Value document =
      parse_gltf_document(binary ? std::string(chunks.json) : std::move(bytes), source);
  return with_error_prefix(source + ": ", [&] {
    GltfFile file(document, chunks.binary, read);
    return GltfReader(file).read();
  });
}

}  // namespace taut
