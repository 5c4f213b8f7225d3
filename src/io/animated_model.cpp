#include "io/animated_model.hpp"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <ostream>
#include <span>
#include <streambuf>
#include <tuple>
#include <utility>

#include "io/image.hpp"
#include "io/texture_wrap.hpp"

namespace taut {
namespace {

using Keyframe = AnimatedModel::Keyframe;
using Node = AnimatedModel::Node;

template <typename T>
int last_index(const std::vector<T>& list) {
  return static_cast<int>(list.size()) - 1;
}

std::vector<float> flat(const glm::vec3& v) {
  return {v.x, v.y, v.z};
}
std::vector<float> flat(const glm::quat& q) {
  return {q.x, q.y, q.z, q.w};
}

static_assert(std::endian::native == std::endian::little, "glTF's numbers are little-endian");

// glTF's colours are linear, from 0 to 1.
double srgb_to_linear(std::uint8_t channel) {
  const double c = channel / 255.0;
  return c <= 0.04045 ? c / 12.92 : std::min(std::pow((c + 0.055) / 1.055, 2.4), 1.0);
}

// The binary buffer of a glTF file. Each function appends an array, and returns its accessor.
class GltfBuffer {
 public:
  explicit GltfBuffer(tinygltf::Model& gltf) : gltf_(gltf) {}

  // Avoids reallocation as the buffer grows.
  void reserve(std::size_t bytes) { bytes_.reserve(bytes); }

  // Returns a buffer view, not an accessor.
  int add_view(std::span<const std::byte> bytes, int target = 0) {
    tinygltf::BufferView& view = gltf_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = bytes_.size();
    view.byteLength = bytes.size();
    view.target = target;
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    bytes_.insert(bytes_.end(), first, first + bytes.size());
    bytes_.resize((bytes_.size() + 3) / 4 * 4);
    return last_index(gltf_.bufferViews);
  }

  template <typename Array>
  int add(const Array& array, int component, int type, int target = TINYGLTF_TARGET_ARRAY_BUFFER) {
    const auto bytes = std::as_bytes(std::span(array));
    tinygltf::Accessor& accessor = gltf_.accessors.emplace_back();
    accessor.bufferView = add_view(bytes, target);
    accessor.componentType = component;
    accessor.type = type;
    accessor.count = bytes.size() / tinygltf::GetComponentSizeInBytes(component) /
                     tinygltf::GetNumComponentsInType(type);
    return last_index(gltf_.accessors);
  }

  int add_positions(std::span<const glm::vec3> positions) {
    const int index = add_normals(positions);
    glm::vec3 low = positions.front();
    glm::vec3 high = low;
    for (const glm::vec3& position : positions) {
      low = glm::min(low, position);
      high = glm::max(high, position);
    }
    gltf_.accessors.back().minValues = {low.x, low.y, low.z};
    gltf_.accessors.back().maxValues = {high.x, high.y, high.z};
    return index;
  }

  int add_normals(std::span<const glm::vec3> normals) {
    return add(normals, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC3);
  }

  // In linear light, eight bits could not tell the dark colours apart.
  int add_colors(std::span<const AnimatedModel::Rgba> colors) {
    std::vector<std::uint16_t> channels;
    for (const auto& [r, g, b, a] : colors) {
      for (const double value :
           {srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a / 255.0})
        channels.push_back(static_cast<std::uint16_t>(std::lround(value * 65535)));
    }
    const int index = add(channels, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_VEC4);
    gltf_.accessors.back().normalized = true;
    return index;
  }

  int add_times(std::span<const float> times) {
    const int index = add_floats(times, TINYGLTF_TYPE_SCALAR);
    gltf_.accessors.back().minValues = {times.front()};
    gltf_.accessors.back().maxValues = {times.back()};
    return index;
  }

  // Of an animation or a skin. `type` is one of TINYGLTF_TYPE_*.
  int add_floats(std::span<const float> floats, int type) {
    return add(floats, TINYGLTF_COMPONENT_TYPE_FLOAT, type, 0);
  }

  // Moves the bytes into the glTF model.
  void finish() {
    if (!bytes_.empty()) gltf_.buffers.emplace_back().data = std::move(bytes_);
  }

 private:
  tinygltf::Model& gltf_;
  std::vector<unsigned char> bytes_;
};

class GltfBuilder {
 public:
  GltfBuilder(AnimatedModel& model, tinygltf::Model& gltf) : model_(model), gltf_(gltf) {}

  void build() {
    gltf_.asset.version = "2.0";
    gltf_.asset.generator = "Taut";
    gltf_.defaultScene = 0;
    gltf_.scenes.emplace_back().name = animation_.name = model_.title;
    gltf_.nodes.resize(model_.nodes.size());
    std::size_t vertices = 0;
    for (const auto& geometry : model_.geometries)
      vertices += (geometry.frames.size() + 2) * geometry.frames.front().positions.size();
    buffer_.reserve(vertices * 2 * sizeof(glm::vec3));
    for (auto& geometry : model_.geometries) primitives_.push_back(add_geometry(geometry));
    for (std::size_t i = 0; i < model_.nodes.size(); ++i)
      add_node(model_.nodes[i], static_cast<int>(i));
    if (!animation_.channels.empty()) gltf_.animations.push_back(std::move(animation_));
    buffer_.finish();
  }

 private:
  // A morph target holds the differences from the first frame.
  tinygltf::Primitive add_geometry(AnimatedModel::Geometry& geometry) {
    const AnimatedModel::Vertices& first = geometry.frames.front();
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = buffer_.add(geometry.indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                                    TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive.attributes["POSITION"] = buffer_.add_positions(first.positions);
    primitive.attributes["NORMAL"] = buffer_.add_normals(first.normals);
    if (!geometry.colors.empty())
      primitive.attributes["COLOR_0"] = buffer_.add_colors(geometry.colors);
    if (geometry.texture)
      primitive.attributes["TEXCOORD_0"] =
          buffer_.add(geometry.uvs, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC2);
    if (!geometry.bones.empty()) {
      primitive.attributes["JOINTS_0"] =
          buffer_.add(geometry.bones, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, TINYGLTF_TYPE_VEC4);
      primitive.attributes["WEIGHTS_0"] =
          buffer_.add(geometry.weights, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TYPE_VEC4);
    }
    for (std::size_t frame = 1; frame < geometry.frames.size(); ++frame) {
      AnimatedModel::Vertices deltas = std::move(geometry.frames[frame]);
      for (std::size_t i = 0; i < first.positions.size(); ++i) {
        deltas.positions[i] -= first.positions[i];
        deltas.normals[i] -= first.normals[i];
      }
      primitive.targets.push_back({{"POSITION", buffer_.add_positions(deltas.positions)},
                                   {"NORMAL", buffer_.add_normals(deltas.normals)}});
    }
    return primitive;
  }

  int add_texture(Image texture, const Wraps& wraps, const AnimatedModel::Rgba& background) {
    for (std::size_t i = 0; i < texture.rgba.size(); i += 4) {
      const int alpha = std::exchange(texture.rgba[i + 3], 255);
      for (std::size_t c = 0; c < 3; ++c) {
        std::uint8_t& channel = texture.rgba[i + c];
        channel =
            static_cast<std::uint8_t>((channel * alpha + background[c] * (255 - alpha)) / 255);
      }
    }
    const std::string png = encode_png(texture);
    tinygltf::Image& image = gltf_.images.emplace_back();
    image.mimeType = "image/png";
    image.bufferView = buffer_.add_view(std::as_bytes(std::span(png)));
    tinygltf::Sampler& sampler = gltf_.samplers.emplace_back();
    sampler.wrapS = static_cast<int>(wraps[0]);
    sampler.wrapT = static_cast<int>(wraps[1]);
    gltf_.textures.emplace_back().source = last_index(gltf_.images);
    gltf_.textures.back().sampler = last_index(gltf_.samplers);
    return last_index(gltf_.textures);
  }

  // Materials and meshes are shared where they are alike, and named after their first user.
  int material_for(const AnimatedModel::Primitive& source, const std::string& name) {
    const AnimatedModel::Geometry& geometry = model_.geometries[source.geometry];
    const bool two_sided = geometry.two_sided;
    const Image* texture = geometry.texture.get();
    const Wraps wraps = texture != nullptr ? wraps_for(*texture, geometry.uvs) : Wraps{};
    const auto [found, is_new] =
        materials_.try_emplace({source.color, two_sided, texture, wraps}, 0);
    if (!is_new) return found->second;
    const auto [r, g, b, a] = source.color;
    tinygltf::Material& material = gltf_.materials.emplace_back();
    material.name = name;
    material.doubleSided = two_sided;
    material.alphaMode = a == 255 ? "OPAQUE" : "BLEND";
    material.pbrMetallicRoughness.baseColorFactor = {srgb_to_linear(r), srgb_to_linear(g),
                                                     srgb_to_linear(b), a / 255.0};
    if (texture != nullptr) {
      material.pbrMetallicRoughness.baseColorFactor = {1, 1, 1, 1};
      material.pbrMetallicRoughness.baseColorTexture.index =
          add_texture(*texture, wraps, source.color);
    }
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 0.65;
    return found->second = last_index(gltf_.materials);
  }

  int mesh_for(const Node& node) {
    const auto [found, is_new] = meshes_.try_emplace(node.primitives, 0);
    if (!is_new) return found->second;
    tinygltf::Mesh& mesh = gltf_.meshes.emplace_back();
    mesh.name = node.name;
    for (const AnimatedModel::Primitive& source : node.primitives) {
      mesh.primitives.push_back(primitives_[source.geometry]);
      mesh.primitives.back().material = material_for(source, node.name);
    }
    return found->second = last_index(gltf_.meshes);
  }

  int add_skin(const Node& node) {
    tinygltf::Skin& skin = gltf_.skins.emplace_back();
    skin.name = node.name;
    std::vector<float> matrices;
    for (const AnimatedModel::Bone& bone : node.bones) {
      skin.joints.push_back(static_cast<int>(bone.node));
      matrices.insert(matrices.end(), value_ptr(bone.inverse_bind),
                      value_ptr(bone.inverse_bind) + 16);
    }
    skin.inverseBindMatrices = buffer_.add_floats(matrices, TINYGLTF_TYPE_MAT4);
    return last_index(gltf_.skins);
  }

  int add_camera(const AnimatedModel::Camera& view) {
    constexpr double aspect = 16.0 / 9;
    tinygltf::Camera& camera = gltf_.cameras.emplace_back();
    camera.name = "camera";
    camera.type = view.field_of_view > 0 ? "perspective" : "orthographic";
    camera.perspective.yfov = view.field_of_view;
    camera.perspective.aspectRatio = aspect;
    camera.orthographic.xmag = aspect * view.height / 2;
    camera.orthographic.ymag = view.height / 2;
    camera.perspective.znear = camera.orthographic.znear = view.z_near;
    camera.perspective.zfar = camera.orthographic.zfar = view.z_far;
    return last_index(gltf_.cameras);
  }

  void add_channel(int node, const char* path, const std::vector<float>& times, int values,
                   const char* interpolation = "LINEAR") {
    const auto [input, is_new] = inputs_.try_emplace(times, 0);
    if (is_new) input->second = buffer_.add_times(times);
    tinygltf::AnimationSampler& sampler = animation_.samplers.emplace_back();
    sampler.input = input->second;
    sampler.output = values;
    sampler.interpolation = interpolation;
    tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
    channel.sampler = last_index(animation_.samplers);
    channel.target_node = node;
    channel.target_path = path;
  }

  // In each frame one target has all the weight, so that a player blends from each to the next.
  void add_morphing(int node, std::size_t first_frame, std::size_t targets) {
    const auto [weights, is_new] = weights_.try_emplace(targets, 0);
    if (is_new) {
      std::vector<float> table((targets + 1) * targets);
      for (std::size_t i = 0; i < targets; ++i) table[(i + 1) * targets + i] = 1;
      weights->second = buffer_.add_floats(table, TINYGLTF_TYPE_SCALAR);
    }
    const auto times = std::span(model_.times).subspan(first_frame, targets + 1);
    add_channel(node, "weights", {times.begin(), times.end()}, weights->second);
  }

  // Returns the first value, and adds a channel if it ever changes.
  template <typename T>
  std::vector<double> add_motion(int node, const char* path, std::span<const Keyframe> keys,
                                 T Keyframe::* of, const char* interpolation = "LINEAR") {
    const std::vector<float> first = flat(keys.front().*of);
    if (std::ranges::any_of(keys,
                            [&](const Keyframe& key) { return key.*of != keys.front().*of; })) {
      std::vector<float> times;
      std::vector<float> values;
      for (const Keyframe& key : keys) {
        times.push_back(key.time);
        for (const float number : flat(key.*of)) values.push_back(number);
      }
      const int type = first.size() == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_VEC4;
      add_channel(node, path, times, buffer_.add_floats(values, type), interpolation);
    }
    return {first.begin(), first.end()};
  }

  // glTF cannot hide a node, but it can scale it to zero.
  std::vector<double> add_scale(int index, const Node& node) {
    std::vector<Keyframe> keys = node.keyframes;
    if (keys.empty()) keys.push_back({.time = model_.times[node.first_frame]});
    const std::size_t shown = keys.size();
    if (node.end_frame && model_.times[*node.end_frame] > keys.back().time)
      keys.push_back({.time = model_.times[*node.end_frame], .scale = glm::vec3(0)});
    if (keys.front().time > 0) keys.insert(keys.begin(), {.scale = glm::vec3(0)});
    return add_motion(index, "scale", keys, &Keyframe::scale,
                      keys.size() > shown ? "STEP" : "LINEAR");
  }

  void add_node(const Node& node, int index) {
    tinygltf::Node& out = gltf_.nodes[index];
    out.name = node.name;
    (node.parent ? gltf_.nodes[*node.parent].children : gltf_.scenes[0].nodes).push_back(index);
    if (node.camera) out.camera = add_camera(*node.camera);
    if (!node.bones.empty()) out.skin = add_skin(node);
    if (!node.primitives.empty()) {
      out.mesh = mesh_for(node);
      const std::size_t targets = primitives_[node.primitives.front().geometry].targets.size();
      if (targets > 0) add_morphing(index, node.first_frame, targets);
    }
    if (!node.keyframes.empty()) {
      out.translation = add_motion(index, "translation", node.keyframes, &Keyframe::position);
      out.rotation = add_motion(index, "rotation", node.keyframes, &Keyframe::orientation);
    }
    out.scale = add_scale(index, node);
    if (out.scale == std::vector<double>{1, 1, 1}) out.scale.clear();
  }

  AnimatedModel& model_;
  tinygltf::Model& gltf_;
  GltfBuffer buffer_{gltf_};
  tinygltf::Animation animation_;
  std::vector<tinygltf::Primitive> primitives_;  // for each geometry
  std::map<std::tuple<AnimatedModel::Rgba, bool, const Image*, Wraps>, int> materials_;
  std::map<std::vector<AnimatedModel::Primitive>, int> meshes_;
  std::map<std::vector<float>, int> inputs_;
  std::map<std::size_t, int> weights_;  // by the number of targets
};

class FileSink : public std::streambuf {
 public:
  explicit FileSink(AtomicFile& file) : file_(file) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    file_.write({bytes, static_cast<std::size_t>(count)});
    return count;
  }

  AtomicFile& file_;
};

// A name ends at a space, and a comment starts at a hash.
std::string one_word(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\'; }, '_');
  return name;
}

// `first` is the number that its first vertex gets in the file.
void write_obj_geometry(const AnimatedModel::Geometry& geometry, AnimatedModel::Rgba color,
                        const Keyframe& at, std::size_t first, AtomicFile& file) {
  const AnimatedModel::Vertices& vertices = geometry.frames.front();
  for (std::size_t i = 0; i < vertices.positions.size(); ++i) {
    const glm::vec3 p = at.position + at.orientation * (at.scale * vertices.positions[i]);
    const auto channel = [&](std::size_t c) {
      return color[c] / 255.0 * (geometry.colors.empty() ? 1 : geometry.colors[i][c] / 255.0);
    };
    file.write(fmt::format("v {} {} {} {:.3f} {:.3f} {:.3f}\n", p.x, p.y, p.z, channel(0),
                           channel(1), channel(2)));
  }
  for (const glm::vec3& normal : vertices.normals) {
    // Normals scale by the inverse of what points do.
    const glm::vec3 n = at.orientation * normalize(normal / at.scale);
    file.write(fmt::format("vn {:.4f} {:.4f} {:.4f}\n", n.x, n.y, n.z));
  }
  for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
    file.write(fmt::format("f {0}//{0} {1}//{1} {2}//{2}\n", first + geometry.indices[i],
                           first + geometry.indices[i + 1], first + geometry.indices[i + 2]));
  }
}

}  // namespace

void write_glb(AnimatedModel model, AtomicFile& file) {
  tinygltf::Model gltf;
  GltfBuilder(model, gltf).build();
  model = {};
  FileSink sink(file);
  std::ostream stream(&sink);
  stream.exceptions(std::ios::badbit);  // so that the file's SystemError propagates
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&gltf, stream, false, true);
}

void write_obj(const AnimatedModel& model, AtomicFile& file) {
  file.write("# Made by Taut. Metres, y up.\n");
  std::size_t next_vertex = 1;
  for (const Node& node : model.nodes) {
    if (node.primitives.empty() || node.first_frame > 0) continue;
    file.write(fmt::format("o {}\n", one_word(node.name)));
    const Keyframe at = node.keyframes.empty() ? Keyframe{} : node.keyframes.front();
    for (const AnimatedModel::Primitive& primitive : node.primitives) {
      const AnimatedModel::Geometry& geometry = model.geometries[primitive.geometry];
      write_obj_geometry(geometry, primitive.color, at, next_vertex, file);
      next_vertex += geometry.frames.front().positions.size();
    }
  }
}

}  // namespace taut
