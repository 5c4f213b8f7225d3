// A PNG file is a signature and a row of chunks, each a length, a type, data and a checksum.
#include "io/png.hpp"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "io/errors.hpp"

namespace taut {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
// Of an iTXt chunk: its keyword, "compressed, by deflate", and no language or translation.
constexpr std::string_view scene_heading = "taut-scene\0\1\0\0\0"sv;

const Bytef* bytes_of(std::string_view text) {
  return reinterpret_cast<const Bytef*>(text.data());
}

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

std::size_t read_big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes.substr(0, 4)) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

std::string checksum(std::string_view bytes) {
  return big_endian(crc32_z(0, bytes_of(bytes), bytes.size()));
}

void add_chunk(std::string& file, std::string_view type, std::string_view data) {
  file += big_endian(data.size());
  const std::size_t start = file.size();
  file.append(type).append(data);
  file += checksum(std::string_view(file).substr(start));
}

// Compresses or expands bytes that come a piece at a time.
class Zlib {
 public:
  enum class Way : std::uint8_t { compress, expand };

  explicit Zlib(Way way) : expands_(way == Way::expand) {
    if ((expands_ ? inflateInit(&stream_) : deflateInit(&stream_, 5)) != Z_OK)
      throw std::bad_alloc();
  }
  Zlib(const Zlib&) = delete;
  Zlib& operator=(const Zlib&) = delete;
  ~Zlib() { expands_ ? inflateEnd(&stream_) : deflateEnd(&stream_); }

  [[nodiscard]] std::size_t bytes_made() const { return stream_.total_out; }

  // Adds to `result`, if there is one, but stops once it has made more than `limit` bytes. Returns
  // whether the stream has ended.
  bool feed(std::string_view piece, bool last, std::string* result,
            std::size_t limit = std::string::npos) {
    stream_.next_in = bytes_of(piece);
    stream_.avail_in = static_cast<uInt>(piece.size());
    int status = Z_OK;
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
      stream_.avail_out = static_cast<uInt>(block_.size());
      status = expands_ ? inflate(&stream_, Z_NO_FLUSH)
                        : deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
      if (result != nullptr) result->append(block_.data(), block_.size() - stream_.avail_out);
    } while (status == Z_OK && stream_.avail_out == 0 && bytes_made() <= limit);
    return status == Z_STREAM_END;
  }

 private:
  bool expands_;
  z_stream stream_{};
  std::array<char, 1 << 14> block_{};
};

// Each row is stored as its difference from the one above, which in a drawing is mostly zero.
std::string compress_rows(const Image& image) {
  constexpr char up_filter = 2;
  const std::size_t row_bytes = std::size_t{4} * image.width;
  const std::vector<std::uint8_t> blank(row_bytes);
  std::string compressed;
  std::string line(row_bytes + 1, up_filter);
  Zlib zlib(Zlib::Way::compress);
  const std::uint8_t* above = blank.data();
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* row = &image.rgba[row_bytes * y];
    std::transform(row, row + row_bytes, above, line.begin() + 1,
                   [](int byte, int upper) { return static_cast<char>(byte - upper); });
    zlib.feed(line, y + 1 == image.height, &compressed);
    above = row;
  }
  return compressed;
}

}  // namespace

std::string encode_png(const Image& image, std::string_view scene) {
  constexpr std::string_view rgba_in_bytes = "\x08\x06\0\0\0"sv;
  std::string file(signature);
  add_chunk(file, "IHDR",
            (big_endian(image.width) + big_endian(image.height)).append(rgba_in_bytes));
  add_chunk(file, "IDAT", compress_rows(image));
  if (!scene.empty()) {
    std::string text(scene_heading);
    Zlib(Zlib::Way::compress).feed(scene, true, &text);
    add_chunk(file, "iTXt", text);
  }
  add_chunk(file, "IEND", "");
  return file;
}

bool is_png(std::string_view file) {
  return file.starts_with(signature);
}

std::string scene_in_png(std::string_view file, std::string_view name, std::size_t max_bytes) {
  constexpr std::size_t wrapping = 12;  // a chunk's length, type and checksum
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", name, cause));
  };
  std::string_view rest = file.substr(signature.size());
  while (rest.size() >= wrapping && read_big_endian(rest) <= rest.size() - wrapping) {
    const std::size_t length = read_big_endian(rest);
    const std::string_view type = rest.substr(4, 4);
    const std::string_view data = rest.substr(8, length);
    if (type == "IEND") {
      throw refuse(
          "this picture holds no scene; only Taut's own do, and editing or sharing one may strip "
          "it out");
    }
    if (type == "iTXt" && data.starts_with(scene_heading)) {
      // A few bytes can expand to gigabytes, so they are measured before any are kept.
      const std::string_view packed = data.substr(scene_heading.size());
      Zlib trial(Zlib::Way::expand);
      const bool intact = checksum(rest.substr(4, 4 + length)) == rest.substr(8 + length, 4) &&
                          trial.feed(packed, true, nullptr, max_bytes);
      if (trial.bytes_made() > max_bytes) {
        throw refuse(fmt::format("the scene in this picture is larger than the limit of {} MB",
                                 max_bytes >> 20));
      }
      if (!intact) throw refuse("the scene in this picture is damaged");
      std::string scene;
      scene.reserve(trial.bytes_made());
      Zlib(Zlib::Way::expand).feed(packed, true, &scene);
      return scene;
    }
    rest.remove_prefix(length + wrapping);
  }
  throw refuse("this picture is damaged or cut short");
}

}  // namespace taut
