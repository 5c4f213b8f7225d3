// GIF89a, encoded by giflib. A frame holds only the pixels that have changed, with a palette of its
// own. So static areas take no space and cannot flicker, and moving ones get all 255 colours.
#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/files.hpp"
#include "io/video_encoder.hpp"

namespace taut {
namespace {

// Colour quantisation. It repeatedly splits the cluster with the largest squared error at its mean,
// along its axis of greatest variance, and then does one iteration of k-means (Lloyd's algorithm).
// giflib's GifQuantizeBuffer keeps only 5 bits a channel, which shows as bands on shaded surfaces.

using Rgb = std::array<std::uint8_t, 3>;

// Pixels as indices into a palette.
struct IndexedPixels {
  std::vector<Rgb> palette;
  std::vector<std::uint8_t> indices;
};

// A cluster whose mean squared error is below this, in levels², is not split.
constexpr double max_invisible_error = 1.5;

// One distinct colour in the histogram.
struct Bin {
  Rgb color{};
  std::uint8_t entry = 0;  // of the palette
  double pixels = 0;

  // A large flat area must not take all the colours from a thin line.
  [[nodiscard]] double weight() const { return std::sqrt(pixels); }
};

struct Moments {
  double weight = 0;
  std::array<double, 3> sum{};
  std::array<double, 3> squares{};

  void add(const Rgb& color, double amount) {
    weight += amount;
    for (std::size_t c = 0; c < 3; ++c) {
      sum[c] += amount * color[c];
      squares[c] += amount * color[c] * color[c];
    }
  }
  [[nodiscard]] double error(std::size_t c) const { return squares[c] - sum[c] * sum[c] / weight; }
  [[nodiscard]] Rgb mean() const {
    const auto level = [&](std::size_t c) {
      return static_cast<std::uint8_t>(std::lround(sum[c] / weight));
    };
    return {level(0), level(1), level(2)};
  }
};

struct Cluster {
  std::span<const Bin*> members;
  Moments moments;
  double gain = 0;  // from splitting it

  explicit Cluster(std::span<const Bin*> bins) : members(bins) {
    for (const Bin* bin : members) moments.add(bin->color, bin->weight());
    const double error = moments.error(0) + moments.error(1) + moments.error(2);
    if (error > max_invisible_error * moments.weight) gain = error;
  }
};

std::vector<Rgb> split_into_clusters(const std::vector<Bin>& bins, std::size_t max_colors) {
  std::vector<const Bin*> order;
  order.reserve(bins.size());
  for (const Bin& bin : bins) order.push_back(&bin);
  std::vector<Cluster> clusters{Cluster(order)};
  while (clusters.size() < max_colors) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::gain);
    if (worst.gain == 0) break;
    const std::size_t axis =
        std::ranges::max(std::array<std::size_t, 3>{0, 1, 2}, {},
                         [&](std::size_t c) { return worst.moments.error(c); });
    const double middle = worst.moments.sum[axis] / worst.moments.weight;
    const std::span<const Bin*> members = worst.members;
    const std::size_t above = std::ranges::partition(members, [&](const Bin* bin) {
                                return bin->color[axis] <= middle;
                              }).size();
    worst = Cluster(members.first(members.size() - above));
    clusters.emplace_back(members.last(above));
  }
  std::vector<Rgb> palette;
  palette.reserve(clusters.size());
  for (const Cluster& cluster : clusters) palette.push_back(cluster.moments.mean());
  return palette;
}

std::uint8_t nearest(std::span<const Rgb> palette, const Rgb& color) {
  int min_error = std::numeric_limits<int>::max();
  std::size_t best = 0;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const int r = palette[i][0] - color[0];
    const int g = palette[i][1] - color[1];
    const int b = palette[i][2] - color[2];
    if (const int error = r * r + g * g + b * b; error < min_error) {
      min_error = error;
      best = i;
    }
  }
  return static_cast<std::uint8_t>(best);
}

// Chooses a palette of at most `max_colors`, up to 256, with a small squared error. It uses fewer
// colours where more would make no visible difference, since fewer compress better.
IndexedPixels quantize_colors(std::span<const Rgb> pixels, std::size_t max_colors) {
  if (pixels.empty()) return {};
  std::vector<Bin> bins;
  std::vector<std::uint32_t> bin_of(pixels.size());
  std::unordered_map<int, std::uint32_t> known;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const Rgb& color = pixels[i];
    if (i > 0 && color == pixels[i - 1]) {
      bin_of[i] = bin_of[i - 1];
    } else {
      const auto [found, is_new] =
          known.try_emplace(color[0] << 16 | color[1] << 8 | color[2], bins.size());
      if (is_new) bins.push_back({color});
      bin_of[i] = found->second;
    }
    ++bins[bin_of[i]].pixels;
  }

  IndexedPixels result{.palette = split_into_clusters(bins, max_colors)};
  std::vector<Moments> clusters(result.palette.size());
  for (Bin& bin : bins) {
    bin.entry = nearest(result.palette, bin.color);
    clusters[bin.entry].add(bin.color, bin.pixels);
  }
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    if (clusters[i].weight > 0) result.palette[i] = clusters[i].mean();
  }
  result.indices.reserve(pixels.size());
  for (const std::uint32_t bin : bin_of) result.indices.push_back(bins[bin].entry);
  return result;
}

struct CloseGif {
  void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

// The pixels that differ from the previous frame, and their bounding rectangle.
struct Changes {
  int left = 0;
  int top = 0;
  int width = 1;
  int height = 1;
  std::vector<Rgb> colors;
  std::vector<int> offsets;  // y × the frame's width + x
};

class GifEncoder final : public VideoEncoder {
 public:
  GifEncoder(const std::filesystem::path& path, double fps)
      : path_(path), file_(path), fps_(fps), gif_(EGifOpen(&encoded_, append, nullptr)) {
    if (!gif_) throw std::bad_alloc();
  }

  void add_frame(const Image& frame) override {
    if (frames_ == 0) put_header(frame);
    const Changes changes = find_changes(frame);
    const IndexedPixels reduced = quantize_colors(changes.colors, 255);
    const auto unchanged = static_cast<std::uint8_t>(reduced.palette.size());
    std::vector<std::uint8_t> indices(static_cast<std::size_t>(changes.width) * changes.height,
                                      unchanged);
    for (std::size_t i = 0; i < changes.offsets.size(); ++i) {
      const auto [y, x] = std::div(changes.offsets[i], frame.width);
      indices[(y - changes.top) * changes.width + x - changes.left] = reduced.indices[i];
    }
    put_frame(changes, reduced.palette, indices);
    file_.write(std::exchange(encoded_, {}));
  }

  void finish() override {
    gif_.reset();  // writes the trailer
    file_.write(encoded_);
    file_.commit();
  }

 private:
  // giflib writes to memory, so that a SystemError is never thrown through its C code.
  static int append(GifFileType* gif, const GifByteType* bytes, int size) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), size);
    return size;
  }

  void check(int status) const {
    if (status != GIF_ERROR) return;
    throw_write_error(path_, fmt::format("giflib failed with error {}", gif_->Error));
  }

  void put_header(const Image& frame) {
    constexpr std::string_view application = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> loop_forever{1, 0, 0};
    EGifSetGifVersion(gif_.get(), /*gif89=*/true);
    check(EGifPutScreenDesc(gif_.get(), frame.width, frame.height, 8, 0, nullptr));
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), application.size(),
                                std::to_address(application.begin())));
    check(EGifPutExtensionBlock(gif_.get(), loop_forever.size(), loop_forever.data()));
    check(EGifPutExtensionTrailer(gif_.get()));
  }

  // The index after the palette's last is transparent, and shows the previous frame.
  void put_frame(const Changes& changes, const std::vector<Rgb>& palette,
                 std::vector<std::uint8_t>& indices) {
    const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                       .DelayTime = static_cast<int>(next_delay()),
                                       .TransparentColor = static_cast<int>(palette.size())};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

    std::array<GifColorType, 256> colors{};
    std::ranges::transform(palette, colors.begin(),
                           [](const Rgb& c) { return GifColorType{c[0], c[1], c[2]}; });
    const int depth = std::max<int>(2, std::bit_width(palette.size()));
    const ColorMapObject map{
        .ColorCount = 1 << depth, .BitsPerPixel = depth, .Colors = colors.data()};
    check(EGifPutImageDesc(gif_.get(), changes.left, changes.top, changes.width, changes.height,
                           false, &map));
    check(EGifPutLine(gif_.get(), indices.data(), static_cast<int>(indices.size())));
  }

  // The ends of frames are rounded, not their lengths, so the error does not add up.
  long next_delay() {
    const auto hundredths = [&] { return std::lround(100 * static_cast<double>(frames_) / fps_); };
    const long start = hundredths();
    ++frames_;
    return hundredths() - start;
  }

  Changes find_changes(const Image& frame) {
    constexpr int tolerance = 1;  // in levels of a channel
    written_.resize(frame.rgba.size() / 4);
    Changes changes;
    int left = frame.width;
    int right = 0;
    for (std::size_t i = 0; i < written_.size(); ++i) {
      const Rgb color{frame.rgba[4 * i], frame.rgba[4 * i + 1], frame.rgba[4 * i + 2]};
      const auto near = [](int a, int b) { return std::abs(a - b) <= tolerance; };
      if (frames_ > 0 && std::ranges::equal(color, written_[i], near)) continue;
      written_[i] = color;
      changes.colors.push_back(color);
      changes.offsets.push_back(static_cast<int>(i));
      left = std::min(left, changes.offsets.back() % frame.width);
      right = std::max(right, changes.offsets.back() % frame.width);
    }
    if (changes.offsets.empty()) return changes;
    changes.left = left;
    changes.width = right - left + 1;
    changes.top = changes.offsets.front() / frame.width;
    changes.height = changes.offsets.back() / frame.width - changes.top + 1;
    return changes;
  }

  std::filesystem::path path_;
  AtomicFile file_;
  double fps_;
  std::string encoded_;  // not yet in the file
  std::unique_ptr<GifFileType, CloseGif> gif_;
  std::int64_t frames_ = 0;
  std::vector<Rgb> written_;  // each pixel's true colour when it was last written
};

}  // namespace

std::unique_ptr<VideoEncoder> open_gif(const std::filesystem::path& path, double fps) {
  return std::make_unique<GifEncoder>(path, fps);
}

}  // namespace taut
