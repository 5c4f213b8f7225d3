// Tells a model's format, has it parsed and repaired, and decodes its texture.
#include "io/mesh/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "io/errors.hpp"
#include "io/mesh/raw_model.hpp"
#include "io/mesh/statements.hpp"
#include "io/text.hpp"
#include "io/texture_wrap.hpp"

namespace taut {
namespace {

// The text is freed on return, before the repair starts.
RawModel parse_model(std::string bytes, const std::string& source, const FileLoader& read) {
  const bool named_stl = model_format_of(source) == ModelFormat::stl;
  if (is_binary_stl(bytes, named_stl)) return parse_binary_stl(bytes, source);
  if (bytes.starts_with("glTF")) return parse_gltf(std::move(bytes), source, read);
  std::string text = decode_model_text(std::move(bytes), source, "an OBJ, glTF or STL file");
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos)
    throw InputError(fmt::format("{}: the file is empty, so it has no faces", source));
  if (std::string_view("{/`").find(text[first]) != std::string_view::npos) {
    return parse_gltf(std::move(text), source, read);
  }
  const bool stl = named_stl || equal_ignoring_case(text.substr(first, 5), "solid");
  return stl ? parse_text_stl(text, source) : parse_obj(text, source, read);
}

void zero_invalid_uvs(RawModel& raw) {
  std::size_t invalid = 0;
  for (FaceCorner& corner : raw.corners) {
    if (std::isfinite(corner.uv.x + corner.uv.y)) continue;
    corner.uv = glm::vec2(0);
    ++invalid;
  }
  if (invalid == 0) return;
  raw.note(fmt::format("zeroed the texture coordinates of {}, which were not numbers",
                       pluralize(invalid, "corner", "corners")));
}

// Exporters often leave coordinates a whole repeat away, as from -1 to 0. This moves them back.
void move_to_first_repeat(std::vector<glm::vec2>& uvs, const Wraps& wraps) {
  glm::vec2 low(std::numeric_limits<float>::max());
  for (const glm::vec2& uv : uvs) low = min(low, uv);
  for (const int axis : {0, 1}) {
    if (wraps[axis] != Wrap::repeat) continue;
    const float shift = std::floor(low[axis] + uv_tolerance);
    for (glm::vec2& uv : uvs) uv[axis] -= shift;
  }
}

// With a gamma of 2.2, a factor k in linear light is a factor k^(1/2.2) on the stored value.
Image decode_texture(const ModelImage& encoded) {
  Image image = decode_image(encoded.bytes, "its image " + encoded.name);
  image.wraps = encoded.wraps;
  for (const int channel : {0, 1, 2}) {
    const float factor = std::pow(std::clamp(encoded.tint[channel], 0.F, 1.F), 1 / 2.2F);
    if (factor == 1) continue;
    for (std::size_t i = channel; i < image.rgba.size(); i += 4) {
      image.rgba[i] =
          static_cast<std::uint8_t>(std::lround(factor * static_cast<float>(image.rgba[i])));
    }
  }
  return image;
}

// Null if it has none that can be shown.
std::shared_ptr<const Image> take_image(RawModel& raw) {
  if (raw.has_several_images()) raw.note("skipped its images, as it has several");
  const std::vector<ModelImage> images = std::exchange(raw.images, {});
  if (images.size() != 1) return nullptr;
  try {
    auto image = std::make_shared<const Image>(decode_texture(images.front()));
    if (const std::size_t plain = raw.face_sizes.size() - raw.textured_faces; plain > 0) {
      raw.note(fmt::format("put its image also on {} none",
                           pluralize(plain, "face that has", "faces that have")));
    }
    return image;
  } catch (const InputError& error) {
    raw.note(fmt::format("skipped {}", error.what()));
    return nullptr;
  }
}

}  // namespace

void RawModel::add_image(ModelImage image) {
  const auto same = std::ranges::find(images, image.bytes, &ModelImage::bytes);
  if (same == images.end()) {
    if (!has_several_images()) images.push_back(std::move(image));
  } else if (same->wraps != image.wraps || same->tint != image.tint) {
    note("tinted and repeated its image throughout as its first material does");
  }
}

void RawModel::note(std::string text) {
  constexpr std::size_t max_notes = 20;
  if (notes.size() > max_notes || std::ranges::count(notes, text) > 0) return;
  notes.push_back(notes.size() < max_notes ? std::move(text) : "skipped more than is listed here");
}

void RawModel::note_skipped(std::size_t count, std::string_view one, std::string_view many) {
  if (count > 0) note("skipped " + pluralize(count, one, many));
}

std::optional<ModelFormat> model_format_of(const std::filesystem::path& path) {
  for (const auto& [extension, format] : model_extensions) {
    if (equal_ignoring_case(path.extension().string(), extension)) return format;
  }
  return std::nullopt;
}

Model read_model(std::string bytes, const std::string& source, const FileLoader& read) {
  RawModel raw = parse_model(std::move(bytes), source, read);
  zero_invalid_uvs(raw);
  std::shared_ptr<const Image> image = take_image(raw);
  Model model = repair_mesh(std::move(raw), source);
  move_to_first_repeat(model.uvs, image ? image->wraps : Image().wraps);
  model.image = std::move(image);
  return model;
}

std::string pluralize(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace taut
