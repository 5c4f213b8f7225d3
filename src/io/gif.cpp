// GIF89a. A frame holds only the pixels that have changed, with a palette of its own for them. What
// stands still therefore costs nothing and cannot flicker, and what moves has all 255 colours.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <span>

#include "io/files.hpp"
#include "io/palette.hpp"
#include "io/reel.hpp"

namespace taut {
namespace {

using namespace std::string_view_literals;

std::string little_endian(long number) {
  return {static_cast<char>(number), static_cast<char>(number >> 8)};
}

// Lempel-Ziv-Welch: each code stands for the longest run of indices seen before, and that run with
// the index after it becomes the next code. Codes widen as they multiply, up to 12 bits.
std::string compress(std::span<const std::uint8_t> indices, int depth) {
  constexpr unsigned max_codes = 4096;
  const unsigned clear = 1U << depth;
  std::vector<std::uint16_t> longer(max_codes << depth);  // by code and next index; 0 if unseen
  unsigned codes = clear + 2;
  std::string bytes;
  std::uint32_t bits = 0;
  unsigned bit_count = 0;
  const auto put = [&](unsigned code) {
    bits |= code << bit_count;
    bit_count += std::bit_width(std::min(codes, max_codes) - 1);
    for (; bit_count >= 8; bit_count -= 8, bits >>= 8) bytes += static_cast<char>(bits);
  };

  put(clear);
  unsigned run = indices.front();
  for (const std::uint8_t index : indices.subspan(1)) {
    std::uint16_t& known = longer[run << depth | index];
    if (known != 0) {
      run = known;
      continue;
    }
    put(run);
    run = index;
    if (codes < max_codes) {
      known = static_cast<std::uint16_t>(codes++);
    } else {
      put(clear);
      std::ranges::fill(longer, 0);
      codes = clear + 2;
    }
  }
  put(run);
  ++codes;  // as the reader will have done
  put(clear + 1);
  if (bit_count > 0) bytes += static_cast<char>(bits);
  return bytes;
}

std::string in_blocks(std::string_view bytes) {
  std::string blocks;
  for (std::size_t start = 0; start < bytes.size(); start += 255) {
    const std::string_view block = bytes.substr(start, 255);
    blocks.append(1, static_cast<char>(block.size())).append(block);
  }
  return blocks + '\0';
}

// What a frame has to paint.
struct Patch {
  int left = 0;
  int top = 0;
  int width = 1;
  int height = 1;
  std::vector<Rgb> colors;
  std::vector<int> places;  // y × the picture's width + x
};

class Gif final : public Reel {
 public:
  Gif(const std::filesystem::path& path, double fps) : file_(path), fps_(fps) {}

  void add(const Image& picture) override {
    if (frames_ == 0) {
      file_.write("GIF89a" + little_endian(picture.width) + little_endian(picture.height));
      file_.write("\x70\0\0"sv);                           // no shared palette
      file_.write("\x21\xff\x0bNETSCAPE2.0\3\1\0\0\0"sv);  // loop
    }
    const Patch patch = find_changes(picture);
    Indexed reduced = reduce_colors(patch.colors, 255);
    const auto unchanged = static_cast<std::uint8_t>(reduced.palette.size());
    std::vector<std::uint8_t> indices(static_cast<std::size_t>(patch.width) * patch.height,
                                      unchanged);
    for (std::size_t i = 0; i < patch.places.size(); ++i) {
      const auto [y, x] = std::div(patch.places[i], picture.width);
      indices[(y - patch.top) * patch.width + x - patch.left] = reduced.indices[i];
    }
    const int depth = std::max<int>(2, std::bit_width(unchanged));
    reduced.palette.resize(std::size_t{1} << depth);

    std::string frame = "\x21\xf9\4\5";  // paint over the last frame, with one index transparent
    frame += little_endian(next_delay());
    frame += {static_cast<char>(unchanged), '\0', ','};
    for (const int number : {patch.left, patch.top, patch.width, patch.height})
      frame += little_endian(number);
    frame += static_cast<char>(0x80 | (depth - 1));  // a palette follows
    for (const Rgb& color : reduced.palette) frame.append(color.begin(), color.end());
    frame += static_cast<char>(depth);
    file_.write(frame + in_blocks(compress(indices, depth)));
  }

  void finish() override {
    file_.write(";");
    file_.commit();
  }

 private:
  // The ends of frames are rounded, not their lengths, so the error does not add up.
  long next_delay() {
    const auto hundredths = [&] { return std::lround(100 * static_cast<double>(frames_) / fps_); };
    const long start = hundredths();
    ++frames_;
    return hundredths() - start;
  }

  Patch find_changes(const Image& picture) {
    constexpr int unseen = 1;  // level
    painted_.resize(picture.rgba.size() / 4);
    Patch patch;
    int left = picture.width;
    int right = 0;
    for (std::size_t i = 0; i < painted_.size(); ++i) {
      const Rgb color{picture.rgba[4 * i], picture.rgba[4 * i + 1], picture.rgba[4 * i + 2]};
      const auto near = [](int a, int b) { return std::abs(a - b) <= unseen; };
      if (frames_ > 0 && std::ranges::equal(color, painted_[i], near)) continue;
      painted_[i] = color;
      patch.colors.push_back(color);
      patch.places.push_back(static_cast<int>(i));
      left = std::min(left, patch.places.back() % picture.width);
      right = std::max(right, patch.places.back() % picture.width);
    }
    if (patch.places.empty()) return patch;
    patch.left = left;
    patch.width = right - left + 1;
    patch.top = patch.places.front() / picture.width;
    patch.height = patch.places.back() / picture.width - patch.top + 1;
    return patch;
  }

  SafeFile file_;
  double fps_;
  std::int64_t frames_ = 0;
  std::vector<Rgb> painted_;  // each pixel's true colour when it was last written
};

}  // namespace

std::unique_ptr<Reel> open_gif(const std::filesystem::path& path, double fps) {
  return std::make_unique<Gif>(path, fps);
}

}  // namespace taut
