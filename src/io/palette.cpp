// Splits the cloud of colours, always through the mean of the cluster with the largest error and
// across its widest axis. Then each colour goes to its nearest cluster, whose mean moves to suit
// (Lloyd's k-means).
#include "io/palette.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace taut {
namespace {

// A cluster is left whole if its colours are this near its mean: a mean square, in levels².
constexpr double unseen_error = 1.5;

struct Shade {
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

  void add(const Rgb& color, double share) {
    weight += share;
    for (std::size_t c = 0; c < 3; ++c) {
      sum[c] += share * color[c];
      squares[c] += share * color[c] * color[c];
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
  std::span<const Shade*> members;
  Moments moments;
  double gain = 0;  // from splitting it

  explicit Cluster(std::span<const Shade*> shades) : members(shades) {
    for (const Shade* shade : members) moments.add(shade->color, shade->weight());
    const double error = moments.error(0) + moments.error(1) + moments.error(2);
    if (error > unseen_error * moments.weight) gain = error;
  }
};

std::vector<Rgb> split_into_clusters(const std::vector<Shade>& shades, std::size_t most) {
  std::vector<const Shade*> order;
  order.reserve(shades.size());
  for (const Shade& shade : shades) order.push_back(&shade);
  std::vector<Cluster> clusters{Cluster(order)};
  while (clusters.size() < most) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::gain);
    if (worst.gain == 0) break;
    const std::size_t axis =
        std::ranges::max(std::array<std::size_t, 3>{0, 1, 2}, {},
                         [&](std::size_t c) { return worst.moments.error(c); });
    const double middle = worst.moments.sum[axis] / worst.moments.weight;
    const std::span<const Shade*> members = worst.members;
    const std::size_t above = std::ranges::partition(members, [&](const Shade* shade) {
                                return shade->color[axis] <= middle;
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
  int least = std::numeric_limits<int>::max();
  std::size_t best = 0;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const int r = palette[i][0] - color[0];
    const int g = palette[i][1] - color[1];
    const int b = palette[i][2] - color[2];
    if (const int error = r * r + g * g + b * b; error < least) {
      least = error;
      best = i;
    }
  }
  return static_cast<std::uint8_t>(best);
}

}  // namespace

Indexed reduce_colors(std::span<const Rgb> pixels, std::size_t most) {
  if (pixels.empty()) return {};
  std::vector<Shade> shades;
  std::vector<std::uint32_t> shade_of(pixels.size());
  std::unordered_map<int, std::uint32_t> known;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const Rgb& color = pixels[i];
    if (i > 0 && color == pixels[i - 1]) {
      shade_of[i] = shade_of[i - 1];
    } else {
      const auto [place, is_new] =
          known.try_emplace(color[0] << 16 | color[1] << 8 | color[2], shades.size());
      if (is_new) shades.push_back({color});
      shade_of[i] = place->second;
    }
    ++shades[shade_of[i]].pixels;
  }

  Indexed result{.palette = split_into_clusters(shades, most)};
  std::vector<Moments> clusters(result.palette.size());
  for (Shade& shade : shades) {
    shade.entry = nearest(result.palette, shade.color);
    clusters[shade.entry].add(shade.color, shade.pixels);
  }
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    if (clusters[i].weight > 0) result.palette[i] = clusters[i].mean();
  }
  result.indices.reserve(pixels.size());
  for (const std::uint32_t shade : shade_of) result.indices.push_back(shades[shade].entry);
  return result;
}

}  // namespace taut
