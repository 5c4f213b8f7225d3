#include "io/image.hpp"

#include <fmt/format.h>
#include <spng.h>
#include <stb_image.h>

#include <cstdlib>
#include <memory>
#include <new>

#include "io/errors.hpp"

namespace taut {
namespace {

// The scene is a compressed iTXt chunk, which libspng encodes and decodes.
constexpr std::string_view scene_keyword = "taut-scene";

using PngContext = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

PngContext new_png_context(int flags) {
  PngContext context(spng_ctx_new(flags), spng_ctx_free);
  if (!context) throw std::bad_alloc();
  return context;
}

// libspng reaches the chunks after the pixels only by decoding those, so this does, a row at a
// time. Returns libspng's error code.
int read_all_chunks(spng_ctx* png) {
  spng_ihdr header{};
  if (const int error = spng_get_ihdr(png, &header)) return error;
  std::vector<std::uint64_t> row(header.width);  // a pixel has at most 64 bits
  int status = spng_decode_image(png, nullptr, 0, SPNG_FMT_RAW, SPNG_DECODE_PROGRESSIVE);
  while (status == 0) status = spng_decode_scanline(png, row.data(), row.size() * sizeof row[0]);
  return status == SPNG_EOI ? spng_decode_chunks(png) : status;
}

}  // namespace

std::string encode_png(const Image& image, std::string_view scene) {
  const auto check = [](int error) {
    if (error != 0) throw SystemError(fmt::format("cannot make a PNG: {}", spng_strerror(error)));
  };
  const PngContext png = new_png_context(SPNG_CTX_ENCODER);
  check(spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1));
  // In a rendered image most rows are like the one above, so trying the other filters gains
  // little.
  check(spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check(spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, 5));
  check(spng_set_option(png.get(), SPNG_TEXT_COMPRESSION_LEVEL, 5));
  spng_ihdr header{.width = static_cast<std::uint32_t>(image.width),
                   .height = static_cast<std::uint32_t>(image.height),
                   .bit_depth = 8,
                   .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  check(spng_set_ihdr(png.get(), &header));

  std::string scene_text(scene);  // libspng wants a terminating zero
  char empty = '\0';
  spng_text text{.type = SPNG_ITXT,
                 .length = scene.size(),
                 .text = scene_text.data(),
                 .compression_flag = 1,
                 .language_tag = &empty,
                 .translated_keyword = &empty};
  scene_keyword.copy(text.keyword, scene_keyword.size());
  if (!scene.empty()) check(spng_set_text(png.get(), &text, 1));

  check(spng_encode_image(png.get(), image.rgba.data(), image.rgba.size(), SPNG_FMT_PNG,
                          SPNG_ENCODE_FINALIZE));
  std::size_t size = 0;
  int error = 0;
  const std::unique_ptr<void, void (*)(void*)> file(spng_get_png_buffer(png.get(), &size, &error),
                                                    std::free);
  check(error);
  return {static_cast<const char*>(file.get()), size};
}

bool is_png(std::string_view file) {
  return file.starts_with("\x89PNG\r\n\x1a\n");
}

std::string read_embedded_scene(std::string_view file, std::string_view name,
                                std::size_t max_bytes) {
  constexpr std::uint32_t max_side = 16384;  // twice what Taut exports
  constexpr std::size_t overhead = 1 << 16;  // libspng counts its own data against the limit
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", name, cause));
  };
  const PngContext png = new_png_context(0);
  spng_set_png_buffer(png.get(), file.data(), file.size());
  spng_set_image_limits(png.get(), max_side, max_side);
  spng_set_chunk_limits(png.get(), max_bytes + overhead, max_bytes + overhead);
  spng_set_crc_action(png.get(), SPNG_CRC_ERROR, SPNG_CRC_ERROR);
  const int error = read_all_chunks(png.get());
  const auto too_large = [&] {
    return refuse(
        fmt::format("the scene in this image is larger than the limit of {} MB", max_bytes >> 20));
  };
  if (error == SPNG_ECHUNK_LIMITS) throw too_large();
  if (error != 0 && error != SPNG_EUSER_WIDTH && error != SPNG_EUSER_HEIGHT) {
    throw refuse("this image is damaged or truncated");
  }
  std::uint32_t count = 0;
  spng_get_text(png.get(), nullptr, &count);
  std::vector<spng_text> texts(count);
  spng_get_text(png.get(), texts.data(), &count);
  for (const spng_text& text : texts) {
    if (text.keyword != scene_keyword || text.text == nullptr) continue;
    if (text.length > max_bytes) throw too_large();
    return {text.text, text.length};
  }
  throw refuse(
      "this image holds no scene; only Taut's own do, and editing or sharing one may strip it "
      "out");
}

Image decode_image(std::string_view bytes, const std::string& source) {
  constexpr int max_texture_side = 8192;  // pixels
  if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8")) {
    throw InputError(fmt::format("{}: this is neither a PNG nor a JPEG image", source));
  }
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  Image image;
  int channels = 0;
  stbi_info_from_memory(data, size, &image.width, &image.height, &channels);
  if (image.width > max_texture_side || image.height > max_texture_side) {
    throw InputError(fmt::format("{}: it is {} × {} pixels, past the limit of {} a side", source,
                                 image.width, image.height, max_texture_side));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &image.width, &image.height, &channels, 4),
      stbi_image_free);
  if (!pixels) throw InputError(fmt::format("{}: the image is damaged", source));
  image.rgba.assign(pixels.get(), pixels.get() + std::ptrdiff_t{4} * image.width * image.height);
  return image;
}

}  // namespace taut
