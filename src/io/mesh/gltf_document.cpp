#include "io/mesh/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "io/mesh/gltf_file.hpp"

namespace taut {
namespace {

constexpr auto applied_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "KHR_materials_pbrSpecularGlossiness", "KHR_mesh_quantization",
     "KHR_node_visibility", "KHR_texture_transform"});

// These describe lights, shading and metadata. Of a material's variants, the default is shown.
constexpr auto harmless_extensions = std::to_array<std::string_view>(
    {"EXT_lights_image_based", "KHR_lights_punctual", "KHR_materials_anisotropy",
     "KHR_materials_clearcoat", "KHR_materials_diffuse_transmission", "KHR_materials_dispersion",
     "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_iridescence",
     "KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission",
     "KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume", "KHR_xmp_json_ld"});

std::uint32_t uint32_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

void check_required_extensions(const Value& document, const std::string& source) {
  for (const Value& required : gltf_list(document, "extensionsRequired")) {
    const std::string name = required.is_string() ? required.string() : to_json(required);
    if (supports_gltf_extension(name)) continue;
    std::string_view remedy = "without it";
    if (name.ends_with("_compression")) remedy = "without compression";
    if (name.find("_texture_") != name.npos) remedy = "with PNG or JPEG images";
    throw InputError(
        fmt::format("{}:{}: it requires the extension {:.60}, which Taut cannot read; export it {}",
                    source, required.line(), name, remedy));
  }
}

// tinygltf ignores a malformed transform or list of weights, which would change the shape.
void check_number_lists(const Value& document, const std::string& source) {
  const auto check = [&](const Value& item, std::string_view what, std::string_view key, int size) {
    const Value& given = gltf_member(item, {key});
    if (given.is_null() || (given.is_list() && (size == 0 || std::ssize(given.list()) == size) &&
                            std::ranges::all_of(given.list(), &Value::is_number))) {
      return;
    }
    throw InputError(fmt::format("{}:{}: a {}'s {} must be {} numbers", source, given.line(), what,
                                 key, size == 0 ? "a list of" : std::to_string(size)));
  };
  for (const Value& node : gltf_list(document, "nodes")) {
    for (const auto& [key, size] : {std::pair{"translation", 3},
                                    {"rotation", 4},
                                    {"scale", 3},
                                    {"matrix", 16},
                                    {"weights", 0}}) {
      check(node, "node", key, size);
    }
  }
  for (const Value& mesh : gltf_list(document, "meshes")) check(mesh, "mesh", "weights", 0);
}

[[noreturn]] void refuse_gltf_version(const std::string& source, std::string_view version) {
  throw InputError(fmt::format("{}: this is glTF {:.20}; save it as 2.0", source, version));
}

}  // namespace

// A .glb is a header of 12 bytes and then chunks, each after its length and its type.
GlbChunks split_glb(std::string_view bytes, const std::string& source) {
  const auto truncated = [&] {
    return InputError(fmt::format("{}: the file is truncated", source));
  };
  if (bytes.size() < 20 || uint32_at(bytes, 8) > bytes.size()) throw truncated();
  if (uint32_at(bytes, 4) != 2) refuse_gltf_version(source, std::to_string(uint32_at(bytes, 4)));
  std::string_view rest = bytes.substr(12);
  const auto next_chunk = [&] {
    const std::size_t length = uint32_at(rest, 0);
    if (length > rest.size() - 8) throw truncated();
    const std::string_view chunk = rest.substr(8, length);
    rest.remove_prefix(8 + length);
    return chunk;
  };
  const std::string_view json = next_chunk();
  const bool has_binary = rest.size() >= 8 && rest.substr(4, 3) == "BIN";
  // Some exporters pad the JSON with zeros instead of spaces.
  return {.json = json.substr(0, json.find('\0')), .binary = has_binary ? next_chunk() : ""};
}

// Our own parser goes before tinygltf's: it names the line of a mistake, and limits the depth.
Value parse_gltf_document(std::string json, const std::string& source) {
  Value document = parse_json(std::move(json), source, {});
  if (gltf_member(document, {"asset"}).is_null()) {
    throw InputError(fmt::format("{}: this is JSON, but not glTF: it has no \"asset\"", source));
  }
  const Value& version = gltf_member(document, {"asset", "version"});
  if (version.is_string() && !version.string().starts_with('2')) {
    refuse_gltf_version(source, version.string());
  }
  check_required_extensions(document, source);
  check_number_lists(document, source);
  return document;
}

std::string without_inline_data(std::string_view json) {
  constexpr std::string_view prefix = "\"data:";
  constexpr std::size_t long_uri = 1 << 16;
  std::string rest;
  std::size_t copied = 0;
  for (std::size_t at = json.find(prefix); at != json.npos; at = json.find(prefix, at)) {
    const std::string_view uri = json.substr(at, json_string_end(json, at) - at);
    if (uri.size() > long_uri && uri.ends_with('"') && uri.find('\n') == uri.npos) {
      rest.append(json.substr(copied, at + 1 - copied));
      copied = at + uri.size() - 1;
    }
    at += uri.size();
  }
  return copied == 0 ? rest : rest.append(json.substr(copied));
}

bool supports_gltf_extension(std::string_view name) {
  return std::ranges::count(applied_extensions, name) +
             std::ranges::count(harmless_extensions, name) >
         0;
}

}  // namespace taut
