#pragma once

#include <array>
#include <functional>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "physics/math/math.hpp"

namespace taut {

inline constexpr std::size_t max_model_bytes = std::size_t{256} << 20U;
inline constexpr std::size_t max_model_triangles = 1'000'000;
inline constexpr std::size_t max_model_vertices = 3 * max_model_triangles;  // before welding

// A corner of a face.
struct FaceCorner {
  Index point = 0;
  glm::vec2 uv{0};  // (0, 0) is the texture's top left, and (1, 1) its bottom right
};

// The faces as the file gives them, before any repair.
struct RawModel {
  std::vector<Vec3> points;
  std::vector<FaceCorner> corners;  // of all faces, concatenated
  std::vector<Index> face_sizes;    // the number of corners of each face
  bool has_uvs = false;
  std::vector<std::string> textures;  // the encoded images that its faces use
  std::vector<std::string> notes;     // on what was skipped
};

// A triangle mesh that is ready to simulate. Its points keep the order that they had in the file.
struct Model {
  std::vector<Vec3> points;
  std::vector<std::array<Index, 3>> triangles;  // facing outward, if the mesh is closed
  std::vector<glm::vec2> uvs;                   // texture coordinates: three a triangle, or none
  Aabb bounds;
  std::string not_closed_reason;   // why it is not closed; empty if it is
  std::string texture;             // the bytes of a PNG or JPEG, or none
  std::vector<std::string> notes;  // what was repaired or skipped
};

// Returns the bytes of a file that a model names, such as its materials. Throws InputError.
using FileLoader = std::function<std::string(const std::string& name)>;

// Each throws InputError, with a message that starts with `source`.
RawModel parse_obj(std::string_view text, const std::string& source, const FileLoader& read);
RawModel parse_gltf(std::string bytes, const std::string& source, const FileLoader& read);

// Parses OBJ or glTF, according to how the bytes start, and repairs the mesh.
Model read_model(std::string bytes, const std::string& source, const FileLoader& read);

// "1 face" or "3 faces".
std::string pluralize(std::size_t count, std::string_view one, std::string_view many);

}  // namespace taut
