#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "io/video_encoder.hpp"
#include "lab/recording.hpp"
#include "render/renderer.hpp"

namespace taut {

// What an exported picture or video shows.
struct ImageOptions {
  Size size{1280, 720};
  bool transparent = false;      // only PNG can be
  bool labels = true;            // of panes, with their statistics and the energy bars
  bool legend = true;            // for colours, arrows and lengths
  bool pointer = true;           // where the user grabs, cuts or clicks; only in a video
  bool selection = false;        // its brackets, and the arrows of the forces on it
  std::optional<PlotSpec> plot;  // in a strip along the bottom

  // The size without the plot's strip.
  [[nodiscard]] Size scene_size() const;
};

// `options` gives the time and the annotations; `image_options` overrides the rest. A frame of a
// video has the `span` of times that the video covers.
Image draw_picture(Renderer& renderer, Composer& composer, const Comparison& comparison,
                   const Camera& camera, const ImageOptions& image_options,
                   Composer::Options options = {}, std::optional<Range> span = {});

// Called once for each frame, in order.
using CameraSource = std::function<Camera(const Comparison&)>;

// Stays at `first`, until an event moves the scene's camera.
CameraSource stationary_camera(const Camera& first);

enum class VideoFormat : std::uint8_t { gif, mp4, pngs };

struct VideoSpec {
  VideoFormat format = VideoFormat::gif;
  std::filesystem::path path;
  ImageOptions image_options;  // for MP4, an odd side grows by a pixel
  RecordingSpec recording;
  CameraSource camera;
  Annotations annotations;
  std::string scene;  // the text to store in each of the numbered pictures
};

// Opens the file at once. The renderer must last until the final frame.
std::unique_ptr<FrameWriter> open_video(Renderer& renderer, VideoSpec spec);

}  // namespace taut
