#include "io/mesh/gltf_materials.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/mat3x2.hpp>
#include <string>

#include "io/errors.hpp"

namespace taut {
namespace {

struct BaseColour {
  const Value* texture = nullptr;  // a textureInfo, or a null value
  glm::vec3 factor{1};
};

// Where a material has both, its metallic-roughness part is only the fallback.
BaseColour base_colour(const Value& material) {
  const Value& glossy =
      gltf_member(material, {"extensions", "KHR_materials_pbrSpecularGlossiness"});
  const bool diffuse = !gltf_member(glossy, {"diffuseTexture"}).is_null();
  const Value& part = diffuse ? glossy : gltf_member(material, {"pbrMetallicRoughness"});
  const std::vector<double> factor =
      gltf_numbers(part, diffuse ? "diffuseFactor" : "baseColorFactor", {1, 1, 1, 1});
  return {.texture = &gltf_member(part, {diffuse ? "diffuseTexture" : "baseColorTexture"}),
          .factor = {factor[0], factor[1], factor[2]}};
}

// KHR_texture_transform: uv' = offset + R·(scale·uv). R turns anticlockwise, with v downward.
glm::dmat3x2 uv_transform(const Value& transform) {
  const std::vector<double> offset = gltf_numbers(transform, "offset", {0, 0});
  const std::vector<double> scale = gltf_numbers(transform, "scale", {1, 1});
  const double angle = gltf_numbers(transform, "rotation", {0}).front();
  return {scale[0] * glm::dvec2(std::cos(angle), -std::sin(angle)),
          scale[1] * glm::dvec2(std::sin(angle), std::cos(angle)),
          glm::dvec2(offset[0], offset[1])};
}

// Such as normalTexture, in the material or in any of its extensions.
void note_other_textures(const Value& part, RawModel& model) {
  if (!part.is_map()) return;
  for (const auto& [key, value] : part.map()) {
    if (key == "baseColorTexture" || key == "diffuseTexture" || key == "extras") continue;
    if (key.ends_with("Texture")) model.note(fmt::format("skipped its {:.60}", key));
    note_other_textures(value, model);
  }
}

Wrap wrap_of(const Value& sampler, std::string_view key) {
  const int code = gltf_index(sampler, key);
  for (const Wrap wrap : {Wrap::clamp, Wrap::mirror}) {
    if (code == static_cast<int>(wrap)) return wrap;
  }
  return Wrap::repeat;
}

}  // namespace

GltfSurface GltfMaterials::read(const tinygltf::Primitive& primitive, std::size_t vertices) {
  if (primitive.attributes.contains("COLOR_0")) model_.note("skipped its vertex colours");
  const Value material =
      primitive.material >= 0 ? file_.item("materials", primitive.material) : Value();
  note_other_textures(material, model_);
  const BaseColour colour = base_colour(material);
  const int texture = gltf_index(*colour.texture, "index");
  const Value& transform = gltf_member(*colour.texture, {"extensions", "KHR_texture_transform"});
  const int set = gltf_index(transform, "texCoord", gltf_index(*colour.texture, "texCoord", 0));
  const auto attribute = primitive.attributes.find(fmt::format("TEXCOORD_{}", set));
  if (attribute == primitive.attributes.end()) {
    if (texture >= 0)
      model_.note(fmt::format("skipped a texture whose mesh has no TEXCOORD_{}", set));
    return {};
  }

  const std::vector<double> given = file_.numbers(attribute->second, 2, vertices);
  const glm::dmat3x2 matrix = uv_transform(transform);
  GltfSurface surface{.uvs = std::vector<glm::vec2>(vertices)};
  for (std::size_t i = 0; i < vertices; ++i) {
    surface.uvs[i] = matrix * glm::dvec3(given[2 * i], given[2 * i + 1], 1);
  }
  const auto [known, is_new] = has_image_.try_emplace(primitive.material);
  if (is_new && texture >= 0) known->second = add_image(texture, colour.factor);
  surface.textured = known->second;
  return surface;
}

bool GltfMaterials::add_image(int texture, const glm::vec3& tint) {
  if (model_.has_several_images()) return true;
  try {
    const int source = gltf_index(file_.item("textures", texture), "source");
    if (source < 0) throw InputError(fmt::format("texture {} has no PNG or JPEG", texture));
    const Value& image = file_.item("images", source);
    const Value& uri = gltf_member(image, {"uri"});
    const bool named = uri.is_string() && !uri.string().starts_with("data:");
    const int sampler_index = gltf_index(file_.item("textures", texture), "sampler");
    const Value sampler = sampler_index >= 0 ? file_.item("samplers", sampler_index) : Value();
    model_.add_image({.name = named ? uri.string().substr(0, 100) : std::to_string(source),
                      .bytes = uri.is_string()
                                   ? file_.uri_bytes(uri.string())
                                   : std::string(file_.view_bytes(gltf_index(image, "bufferView"))),
                      .wraps = {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")},
                      .tint = tint});
    return true;
  } catch (const InputError& error) {
    model_.note(fmt::format("skipped an image ({})", error.what()));
    return false;
  }
}

}  // namespace taut
