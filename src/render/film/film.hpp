#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "io/reel.hpp"
#include "lab/take.hpp"
#include "render/renderer.hpp"

namespace taut {

// What an exported picture or a film shows.
struct Framing {
  Size size{1280, 720};
  bool transparent = false;      // only PNG can be
  bool labels = true;            // of panes, with their figures and the energy bars
  bool legend = true;            // the keys to colours, arrows and lengths
  bool pointer = true;           // where the user grabs, cuts or clicks; only in a film
  bool selection = false;        // its brackets, and the arrows of the forces on it
  std::optional<PlotSpec> plot;  // in a strip along the bottom

  // What the plot leaves.
  [[nodiscard]] Size scene_size() const;
};

// `extras` gives the moment and the annotations; the framing settles the rest.
Image draw_picture(Renderer& renderer, Composer& composer, const Comparison& comparison,
                   const Camera& camera, const Framing& framing, Composer::Extras extras = {});

// Is asked once for each frame, in order.
using CameraWork = std::function<Camera(const Comparison&)>;

// Stays at `first`, until an event moves the scene's camera.
CameraWork steady_camera(const Camera& first);

enum class FilmFormat : std::uint8_t { gif, mp4, pngs };

struct FilmSpec {
  FilmFormat format = FilmFormat::gif;
  std::filesystem::path path;
  Framing framing;  // for MP4, an odd side grows by a pixel
  TakeSpec take;
  CameraWork camera;
  Annotations annotations;
  std::string scene;  // the text to store in each of the numbered pictures
};

// Opens the file at once. The renderer must last until the final frame.
std::unique_ptr<FrameWriter> open_film(Renderer& renderer, FilmSpec spec);

}  // namespace taut
