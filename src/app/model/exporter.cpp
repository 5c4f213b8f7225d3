#include "app/model/exporter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/model/preferences.hpp"
#include "app/model/scene_files.hpp"
#include "app/model/session.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "platform/host.hpp"
#include "platform/profile.hpp"
#include "render/model/model_export.hpp"
#include "scene/web_page.hpp"

namespace taut::app {
namespace {

void write_png(const ExportRequest& request) {
  Session& session = request.session;
  AtomicFile file(request.path);
  Composer composer;
  const Image image =
      request.render_window
          ? request.render_window(request.image_options.size)
          : draw_picture(request.renderer, composer, session.comparison, session.camera,
                         request.image_options, {.annotations = session.annotations});
  file.write(encode_png(image, scene_text(session, request.path, true)));
  file.commit();
}

template <VideoFormat Format>
std::unique_ptr<FrameWriter> make_video_writer(const ExportRequest& request) {
  Session& session = request.session;
  const bool live = std::isinf(request.timing.to);
  const CameraSource live_camera = [&session](const Comparison&) { return session.camera; };
  return open_video(
      request.renderer,
      {.format = Format,
       .path = request.path,
       .image_options = request.image_options,
       .recording = request.timing,
       .camera = live ? live_camera : stationary_camera(session.camera),
       .annotations = session.annotations,
       .scene =
           Format == VideoFormat::pngs ? scene_text(session, request.path / "frame", false) : ""});
}

std::unique_ptr<FrameWriter> open_animation(const ExportRequest& request) {
  return open_glb(request.path, request.timing, request.session.comparison, request.session.camera);
}

void write_model(const ExportRequest& request) {
  AtomicFile file(request.path);
  write_current_obj(request.session.comparison, request.session.camera, request.path, file);
  file.commit();
}

void write_page(const ExportRequest& request) {
  request.session.store_camera();
  Scene scene = request.session.without_shots();
  scene.saved_states.clear();
  write_file(request.path, web_page(std::move(scene)));
}

std::string folder_unavailable_reason() {
  return in_browser ? "A folder of frames needs the desktop program. Here, make a GIF." : "";
}

constexpr std::array formats = std::to_array<ExportFormat>({
    {.label = "PNG",
     .extension = ".png",
     .help = "A picture of this moment. The scene is inside it, so Taut can open it again.",
     .rendered = true,
     .can_be_transparent = true,
     .write_still = write_png},
    {.label = "GIF",
     .extension = ".gif",
     .help = "An animation that loops, and plays anywhere. Best kept small.",
     .rendered = true,
     .fps_limit = max_gif_fps,
     .open_writer = make_video_writer<VideoFormat::gif>},
    {.label = "MP4",
     .extension = ".mp4",
     .help = "A video in H.264, for slides and video sites.",
     .rendered = true,
     .open_writer = make_video_writer<VideoFormat::mp4>,
     .unavailable_reason = mp4_unavailable_reason},
    {.label = "Frames",
     .help = "A folder of numbered PNGs, for a video editor.",
     .rendered = true,
     .can_be_transparent = true,
     .open_writer = make_video_writer<VideoFormat::pngs>,
     .unavailable_reason = folder_unavailable_reason},
    {.label = "glTF",
     .extension = ".glb",
     .help = "The motion as an animated 3D model, for Blender, a game engine or a web page.",
     .open_writer = open_animation},
    {.label = "OBJ",
     .extension = ".obj",
     .help = "This moment as a 3D model, which nearly any 3D program opens.",
     .write_still = write_model},
    {.label = "Web page",
     .extension = ".html",
     .help =
         "One file that plays this scene live in any browser, with its key sliders and readouts.",
     .write_still = write_page,
     .unavailable_reason = web_page_unavailable_reason},
});

}  // namespace

std::span<const ExportFormat> export_formats() {
  return formats;
}

namespace fs = std::filesystem;

void Exporter::set_format(std::size_t index) {
  if (index == choices.format) return;
  choices.format = index;
  choices.fps = std::min(choices.fps, format().fps_limit);
  choices.path.clear();  // the user agreed to replace that file, and no other
}

ImageOptions Exporter::image_options(const Session& session) const {
  ImageOptions image_options = choices.image;
  image_options.size = format().animated() ? choices.video_size : choices.picture_size;
  if (!format().can_be_transparent) image_options.transparent = false;
  const std::vector<PlotSpec>& plots = session.comparison.plots();
  if (choices.plot)
    image_options.plot = plots.empty() ? PlotSpec{{"world.energy"}, {}} : plots.front();
  return image_options;
}

fs::path Exporter::destination(const Session& session) const {
  if (!choices.path.empty()) return choices.path;
  const fs::path folder = format().rendered ? pictures_folder() : documents_folder();
  for (int number = 1;; ++number) {
    fs::path path =
        folder / fmt::format("taut-{}{}{}", file_stem(session),
                             number > 1 ? fmt::format("-{}", number) : "", format().extension);
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(path, ignored))) return path;
  }
}

void Exporter::show(const Session& session) {
  constexpr double default_seconds = 5;
  if (recording_) return;
  open = true;
  const Comparison& comparison = session.comparison;
  const double from = std::max(comparison.earliest().time(),
                               std::floor(10 * (comparison.time() - default_seconds)) / 10);
  choices.range = {from, from + default_seconds};
}

std::optional<Size> Exporter::crop(const Session& session) const {
  if (!(open || recording_) || !format().rendered || with_panels()) return std::nullopt;
  return image_options(session).scene_size();
}

void Exporter::begin(Source source, ExportRequest request) {
  Session& session = request.session;
  path_ = request.path;
  if (!format().animated()) {
    format().write_still(request);
    on_saved(session);
    return;
  }
  if (source == Source::live) {
    request.timing.from = session.comparison.time();
    recording_.emplace(request.timing, format().open_writer(request));
    last_step_ = session.comparison.steps();
    scene_generation_ = session.scene_generation();
    session.playback.play();
    return;
  }
  const double earliest = session.comparison.earliest().time();
  request.timing.from = std::max(choices.range.low, earliest);
  request.timing.to = choices.range.high;
  if (request.timing.to <= request.timing.from) {
    throw InputError(
        fmt::format("The range must end after {:.2f} s, where {}.", request.timing.from,
                    choices.range.low < earliest ? "the timeline begins" : "it starts"));
  }
  recording_.emplace(request.timing, format().open_writer(request));
  replay_.emplace(session.comparison, request.timing.from);
  session.playback.pause();
}

void Exporter::update(Session& session, Renderer& renderer,
                      const std::function<Image(Size)>& render_window) {
  constexpr double frame_budget = 0.1;
  if (const std::optional<Source> source = std::exchange(pending_, std::nullopt);
      source && !recording_) {
    const bool was_open = std::exchange(open, false);
    session.notices.dismiss();
    const bool started = session.notices.attempt([&] {
      begin(*source, {.session = session,
                      .renderer = renderer,
                      .path = destination(session),
                      .image_options = image_options(session),
                      .timing = {.fps = choices.fps, .speed = choices.speed},
                      .render_window = with_panels() ? render_window : nullptr});
    });
    if (!started) {
      cancel();
      open = was_open;
    }
  }
  // Other frames are captured just before the next step, after the mouse target has moved.
  if (is_recording() &&
      (session.scene_generation() != scene_generation_ || recording_->frames() == 0))
    capture(session);
  if (!replay_) return;
  const Stopwatch timer;
  const bool ok = session.notices.attempt([&] {
    while (!recording_->complete() && timer.seconds() < frame_budget) replay_->advance(*recording_);
  });
  if (!ok) {
    cancel();
  } else if (recording_->complete()) {
    stop(session);
  }
}

void Exporter::capture(Session& session) {
  if (!is_recording()) return;
  if (session.scene_generation() != scene_generation_) {
    stop(session);
    return;
  }
  // A rewind or a restart becomes a cut in the video.
  const Comparison& comparison = session.comparison;
  const std::int64_t steps = comparison.steps() - std::exchange(last_step_, comparison.steps());
  if (steps < 0 || steps > 1) recording_->cut_to(comparison.time());
  const bool ok = session.notices.attempt([&] {
    while (recording_->add_due_frame(comparison)) {
    }
  });
  if (!ok) cancel();
}

void Exporter::stop(Session& session) {
  if (recording_ && recording_->frames() > 0) {
    session.notices.attempt([&] {
      recording_->finish();
      on_saved(session);
    });
  }
  cancel();
}

void Exporter::cancel() {
  pending_.reset();
  recording_.reset();
  replay_.reset();
}

void Exporter::on_saved(Session& session) {
  choices.path.clear();
  notify_saved(session, path_);
}

}  // namespace taut::app
