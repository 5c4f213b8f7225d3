#include "io/mesh/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "io/mesh/model.hpp"
#include "io/mesh/picture.hpp"
#include "io/text_blocks.hpp"

namespace taut {
namespace {

// Empty for what is not a plain file of a size that may be read.
std::string head_of(const std::filesystem::path& path, std::size_t bytes) {
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (no_size || size > max_model_bytes) return {};
  std::string head(std::min<std::size_t>(bytes, size), '\0');
  head.resize(std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  return head;
}

std::size_t count_corners(std::string_view face) {
  std::size_t corners = 0;
  for (std::size_t i = 1; i < face.size() && face[i] != '#' && face[i] != '\r'; ++i) {
    if (face[i - 1] <= ' ' && face[i] > ' ' && face[i] != '\\') ++corners;
  }
  return corners;
}

// It counts only the plainest statements, so never more than the reader would.
void survey_obj(TextBlocks& file, std::string_view block, const std::string& source) {
  constexpr std::size_t longest_line = 1 << 16;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  std::size_t number = 0;
  const auto count = [&](std::string_view line) {
    ++number;
    if (line.starts_with("v ")) ++vertices;
    if (line.starts_with("f ")) triangles += std::max<std::size_t>(count_corners(line), 3) - 2;
    if (const bool faces = triangles > max_model_triangles;
        faces || vertices > max_model_vertices) {
      throw InputError(fmt::format("{}:{}: there are more than the limit of {} {}", source, number,
                                   faces ? max_model_triangles : max_model_vertices,
                                   faces ? "triangles" : "vertices"));
    }
  };
  std::string line;
  for (; !block.empty() && line.size() < longest_line; block = file.next()) {
    for (std::size_t end = block.find('\n'); end < block.size(); end = block.find('\n')) {
      count(line += block.substr(0, end));
      line.clear();
      block.remove_prefix(end + 1);
    }
    line += block;
  }
  count(line);
}

// A block with no quote or comma in it is the middle of a buffer or a picture, and is left out.
void survey_gltf_text(TextBlocks& file, std::string_view block, const std::string& source) {
  constexpr std::size_t most_kept = 8 << 20;
  std::string kept;
  for (; !block.empty(); block = file.next()) {
    if (block.find('"') < block.size() || block.find(',') < block.size()) kept += block;
    if (kept.size() > most_kept) return;
  }
  Value document;
  try {
    document = parse_json(kept.erase(0, kept.find('{')), source);
  } catch (const InputError&) {
    return;  // the reader will say where
  }
  survey_gltf(document, source);
}

void survey_text_model(const std::filesystem::path& path, const std::string& source) {
  TextBlocks file(path);
  const std::string_view block = file.next();
  if (block.find('\0') < block.size()) {
    throw InputError(
        fmt::format("{}: this is neither an OBJ nor a glTF file: it has zero bytes in it", source));
  }
  const std::size_t first =
      block.find_first_not_of(" \t\r\n?\xEF\xBB\xBF");  // or a byte-order mark
  const bool json = first < block.size() && block[first] == '{';
  (json ? survey_gltf_text : survey_obj)(file, block, source);
}

// These give null, or nothing, where the document is not as glTF wants it.
Value field(const Value& map, std::string_view key) {
  return map.is_map() ? map.member(key) : Value();
}

const Value::List& items_in(const Value& map, std::string_view key) {
  static const Value::List none;
  return map.is_map() && map.member(key).is_list() ? map.member(key).list() : none;
}

Value numbered(const Value& document, std::string_view key, const Value& index) {
  const Value::List& list = items_in(document, key);
  const bool exists =
      index.is_number() && index.number() >= 0 && index.number() < static_cast<double>(list.size());
  return exists ? list[static_cast<std::size_t>(index.number())] : Value();
}

double number_or(const Value& value, double otherwise) {
  return value.is_number() ? value.number() : otherwise;
}

Value::List meshes_shown(const Value& document) {
  if (items_in(document, "scenes").empty()) return items_in(document, "meshes");
  const Value scene = numbered(document, "scenes", number_or(field(document, "scene"), 0));
  Value::List meshes;
  Value::List queue = items_in(scene, "nodes");
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const Value node = numbered(document, "nodes", queue[i]);
    if (node.is_null() || !seen.insert(static_cast<std::size_t>(queue[i].number())).second)
      continue;
    meshes.push_back(numbered(document, "meshes", field(node, "mesh")));
    const Value::List& children = items_in(node, "children");
    queue.insert(queue.end(), children.begin(), children.end());
  }
  return meshes;
}

}  // namespace

void survey_gltf(const Value& document, const std::string& source) {
  constexpr double triangle_list = 4;  // strips and fans have the modes above it
  const auto count_of = [&](const Value& accessor) {
    return number_or(field(numbered(document, "accessors", accessor), "count"), 0);
  };
  double vertices = 0;
  double triangles = 0;
  for (const Value& mesh : meshes_shown(document)) {
    for (const Value& part : items_in(mesh, "primitives")) {
      const double mode = number_or(field(part, "mode"), triangle_list);
      const double points = count_of(field(field(part, "attributes"), "POSITION"));
      if (mode < triangle_list || points == 0) continue;
      const Value indices = field(part, "indices");
      const double corners = indices.is_null() ? points : count_of(indices);
      vertices += points;
      triangles += mode == triangle_list ? std::floor(corners / 3) : corners - 2;
    }
    if (vertices > max_model_vertices || triangles > max_model_triangles) {
      throw InputError(fmt::format("{}: it is past the limit of {} triangles and {} vertices",
                                   source, max_model_triangles, max_model_vertices));
    }
  }
}

void survey_model_file(const std::filesystem::path& path, const std::string& source) {
  constexpr std::size_t glb_header = 20;  // the length of the JSON that follows it is at 12
  const std::string head = head_of(path, glb_header);
  if (head.size() < glb_header) return;
  if (!head.starts_with("glTF")) return survey_text_model(path, source);
  std::uint32_t length = 0;
  std::memcpy(&length, &head[12], sizeof length);
  const std::string start = head_of(path, glb_header + length);
  if (head[4] != 2 || start.size() != glb_header + length) return;
  survey_gltf(parse_json(std::string_view(start).substr(glb_header), source), source);
}

void survey_picture_file(const std::filesystem::path& path, const std::string& source) {
  if (const std::string head = head_of(path, 1 << 20); !head.empty()) check_picture(head, source);
}

}  // namespace taut
