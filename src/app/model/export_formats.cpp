#include "app/model/export_formats.hpp"

#include <array>
#include <cmath>

#include "app/model/documents.hpp"
#include "app/model/session.hpp"
#include "io/files.hpp"

namespace taut::app {
namespace {

void write_png(const ExportOrder& order) {
  Session& session = order.session;
  SafeFile file(order.path);
  Composer composer;
  const Image image =
      order.whole_window
          ? order.whole_window(order.framing.size)
          : draw_picture(order.renderer, composer, session.comparison, session.camera,
                         order.framing, {.annotations = session.annotations});
  file.write(encode_png(image, scene_text(session, order.path, true)));
  file.commit();
}

template <FilmFormat Format>
std::unique_ptr<FrameWriter> film(const ExportOrder& order) {
  Session& session = order.session;
  const bool live = std::isinf(order.take.to);
  const CameraWork users_camera = [&session](const Comparison&) { return session.camera; };
  return open_film(order.renderer, {.format = Format,
                                    .path = order.path,
                                    .framing = order.framing,
                                    .take = order.take,
                                    .camera = live ? users_camera : steady_camera(session.camera),
                                    .annotations = session.annotations,
                                    .scene = Format == FilmFormat::pngs
                                                 ? scene_text(session, order.path / "frame", false)
                                                 : ""});
}

constexpr std::array formats = std::to_array<ExportFormat>({
    {.label = "PNG",
     .extension = ".png",
     .help = "A picture of this moment. The scene is inside it, so Taut can open it again.",
     .drawn = true,
     .can_be_transparent = true,
     .write_moment = write_png},
    {.label = "GIF",
     .extension = ".gif",
     .help = "A film that loops, and plays anywhere. Best kept small.",
     .drawn = true,
     .most_fps = max_gif_fps,
     .open_writer = film<FilmFormat::gif>},
    {.label = "MP4",
     .extension = ".mp4",
     .help = "A film in H.264, for slides and video sites.",
     .drawn = true,
     .open_writer = film<FilmFormat::mp4>,
     .obstacle = why_no_mp4},
    {.label = "Frames",
     .help = "A folder of numbered PNGs, for a video editor.",
     .drawn = true,
     .can_be_transparent = true,
     .open_writer = film<FilmFormat::pngs>},
});

}  // namespace

std::span<const ExportFormat> export_formats() {
  return formats;
}

}  // namespace taut::app
