#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "render/pixels.hpp"

namespace taut {

enum class Weight : std::uint8_t { regular, bold };

// The Inter typeface as an OpenType file, compiled into the program.
std::string_view font_bytes(Weight weight = Weight::regular);

struct Font {
  double size = 13;  // pixels to the em
  Weight weight = Weight::regular;
};

// Text is UTF-8, on one line.
double text_width(std::string_view text, Font font);
// Ends in an ellipsis if it had to be cut.
std::string ellipsized(std::string_view text, Font font, double width);
std::vector<std::string> wrapped(std::string_view text, Font font, double width);

// Lays out text, and caches the glyphs used in one greyscale atlas for the canvas to draw from.
class GlyphAtlas {
 public:
  static constexpr int atlas_side = 2048;

  struct Quad {
    Rect box;    // in whole pixels
    Vec2 texel;  // of the box's top left corner
  };

  GlyphAtlas();

  std::vector<Quad> layout(std::string_view text, Font font, Vec2 baseline_start);

  // Evicts all glyphs if the atlas is filling up. No placed glyph may be still to be drawn.
  void evict_if_full();

  // The rows of the atlas that are in use, and a number that changes whenever they do.
  [[nodiscard]] const std::vector<std::uint8_t>& atlas() const { return atlas_; }
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  Quad rasterise(Font font, int glyph, int phase);

  std::map<std::tuple<Weight, double, int, int>, Quad> cache_;  // by weight, size, glyph and phase
  std::vector<std::uint8_t> atlas_;
  std::uint64_t revision_ = 0;
  // Shelf packing: glyphs go left to right in rows.
  int shelf_x_ = 0;
  int shelf_top_ = 0;
  int shelf_bottom_ = 0;
};

}  // namespace taut
