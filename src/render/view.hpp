#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "physics/model/world.hpp"
#include "render/camera.hpp"
#include "render/pixels.hpp"
#include "scene/scene.hpp"

namespace taut {

enum class Theme : std::uint8_t { dark, light, paper };
enum class Coloring : std::uint8_t { object, strain, tension, speed, stress, pressure };
enum class Palette : std::uint8_t { safe, green_red };

// The view's settings other than the camera's. scene/view_settings.cpp explains each.
struct View {
  Theme theme = Theme::dark;
  bool points = true;
  bool lines = true;
  bool surfaces = true;
  bool skin = true;
  bool skeleton = false;
  bool joints = true;
  bool shadows = true;
  bool grid = true;
  bool wind = true;
  bool pressure_arrows = false;
  bool velocity_arrows = false;
  bool energy_bars = false;
  std::optional<double> force_scale;  // N
  double trails = 0;                  // s
  double point_size = 1;
  double line_width = 1;
  Coloring coloring = Coloring::object;
  Palette palette = Palette::safe;
  std::optional<double> color_min;  // in the legend's unit
  std::optional<double> color_max;
  bool transparent = false;  // not a setting: an export asks for it
  std::string follow;        // the name of an object, or empty
};

View read_view(const Settings& view);

// The colours of a theme.
struct Style {
  Color background;
  Color ground;
  Color grid;    // its alpha is that of the strongest lines
  Color shadow;  // its alpha is that of full shade on the ground
  Color card;    // behind text
  Color text;
  Color muted;
  Color divider;  // dividers and axes
  Color pin;
  Color static_body;  // bodies that never move
  Color accent;       // hover, selection and the mouse constraint
  Color warning;
  Color pressure;
  Color velocity;
  Color weight;
  Color tension;
  Color normal;
  Color applied;
  Color water;                  // with its opacity
  std::array<Color, 8> series;  // objects, panes and curves take these in turn

  [[nodiscard]] Color series_color(std::size_t index) const {
    return series[index % series.size()];
  }
};

const Style& style_of(Theme theme);

// The colour at `fraction` of the way along the legend; `fraction` is clamped to [0, 1].
Color color_ramp(const View& view, double fraction);

// How much larger than usual to draw a particle that is `load` times as heavy as the lightest. Not
// in proportion: a load may be a million times the rest.
double load_growth(double load);

// An object, and perhaps one particle, link or body of it. Indices that the world lacks are
// ignored.
struct Selection {
  Index object = no_index;
  Index particle = no_index;
  Index link = no_index;
  Index body = no_index;
  std::vector<Index> others;  // whole objects that are selected with it, in rising order

  bool operator==(const Selection&) const = default;
};

// Drawn with its length.
struct Ruler {
  struct End {
    Vec3 point{0};
    std::optional<PointRef> point_ref;  // if set, the end follows this instead, in each pane
  };
  End from;
  End to;
};

// What the window adds to a scene; the same in every pane. The mouse constraint comes from the
// world.
struct Annotations {
  Selection hovered;
  Selection selected;
  bool forces = true;  // labelled arrows on the selected particle, link or body
  std::optional<Ruler> ruler;
};

}  // namespace taut
