#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/app.hpp"
#include "io/errors.hpp"
#include "io/image.hpp"
#include "io/text.hpp"
#include "render/frame.hpp"
#include "render/model/model_export.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

namespace fs = std::filesystem;

// The measures that were asked for, or else the scene's first plot, or else the energy. The
// scene's theory values come along if they are for the first of those measures.
PlotSpec choose_plot(const RunCommand& command, const std::vector<PlotSpec>& plots) {
  if (command.measures.empty())
    return plots.empty() ? PlotSpec{{"world.energy"}, {}} : plots.front();
  const auto same = std::ranges::find_if(plots, [&](const PlotSpec& plot) {
    return !plot.measures.empty() && plot.measures.front() == command.measures.front();
  });
  return {command.measures, same == plots.end() ? std::vector<PlotSpec::Theory>{} : same->theory};
}

Size parse_size(std::string_view text) {
  const auto side = [&](std::string_view word) {
    const double pixels = parse_number(word).value_or(0);
    if (pixels < 1 || pixels > max_picture_side || pixels != std::floor(pixels)) {
      throw InputError(fmt::format(R"(--size: must be WIDTHxHEIGHT, each from 1 to {}, not "{}")",
                                   max_picture_side, text));
    }
    return static_cast<int>(pixels);
  };
  const std::size_t cross = text.find_first_of("xX");
  return {side(text.substr(0, cross)), side(cross == text.npos ? "" : text.substr(cross + 1))};
}

// The framing of an image or a video, except for the plot.
ImageOptions image_options_of(const RunCommand& command) {
  const VideoOptions& video = command.video;
  if (video.transparent && command.png.empty() && video.frames.empty()) {
    throw InputError("--transparent needs --png or --frames: a GIF or an MP4 has a background");
  }
  if (video.panels && command.png.empty()) throw InputError("--panels needs --png");
  return {.size = parse_size(command.size),
          .transparent = video.transparent,
          .labels = !video.no_labels,
          .legend = !video.no_legend};
}

// The run starts at the comparison's current time.
RecordingSpec recording_spec_of(const RunCommand& command, const Comparison& comparison) {
  const VideoOptions& video = command.video;
  const double timestep = comparison.timestep();
  const double seconds = static_cast<double>(command.duration.count_steps(timestep)) * timestep;
  if (video.from > 0 && video.from >= seconds) {
    throw InputError(
        fmt::format("--from: must be less than the run's {:g} s, not {:g}", seconds, video.from));
  }
  if (!video.gif.empty() && video.fps > max_gif_fps) {
    throw InputError(fmt::format("--fps: a GIF plays at most {} frames/s, not {:g}; try --mp4",
                                 max_gif_fps, video.fps));
  }
  return {.fps = video.fps,
          .speed = video.speed,
          .from = comparison.time() + video.from,
          .to = comparison.time() + seconds};
}

}  // namespace

void check_distinct(std::initializer_list<std::pair<std::string_view, std::string>> files) {
  std::map<fs::path, std::string_view> claimed;
  for (const auto& [claimant, name] : files) {
    std::error_code error;
    const fs::path path = fs::weakly_canonical(fs::absolute(name, error), error);
    if (name.empty() || error || fs::is_other(path, error)) continue;
    const auto [earlier, is_new] = claimed.emplace(path, claimant);
    if (is_new || (claimant == "--save" && earlier->second == "the scene")) continue;
    throw InputError(fmt::format("{}: {} would overwrite {}", name, claimant, earlier->second));
  }
}

Outputs::Outputs(const RunCommand& command, Comparison& comparison,
                 const std::vector<MeasureId>& measures)
    : command_(&command),
      comparison_(&comparison),
      image_options_(image_options_of(command)),
      spec_(recording_spec_of(command, comparison)) {
  std::error_code ignored;
  check_distinct({{"the scene", fs::exists(command.scene.name, ignored) ? command.scene.name : ""},
                  {"--trace", command.trace},
                  {"--csv", command.csv},
                  {"--png", command.png},
                  {"--gif", command.video.gif},
                  {"--mp4", command.video.mp4},
                  {"--frames", command.video.frames},
                  {"--glb", command.glb},
                  {"--obj", command.obj},
                  {"--plot", command.plot},
                  {"--table", command.table},
                  {"--save", command.save}});
  if (!command.trace.empty()) trace_file_.emplace(command.trace);
  if (!command.csv.empty()) csv_file_.emplace(command.csv);
  if (!command.save.empty()) save_file_.emplace(command.save);
  if (!command.png.empty()) png_file_.emplace(command.png);
  if (!command.plot.empty()) plot_file_.emplace(command.plot);
  if (!command.table.empty()) table_file_.emplace(command.table);
  if (!command.obj.empty()) obj_file_.emplace(command.obj);
  if (!command.glb.empty()) {
    add_recording(30, [&](const RecordingSpec& recording) {
      return open_glb(command.glb, recording, comparison, initial_camera(comparison.pane(0)));
    });
  }

  if (csv_file_) csv_file_->write(csv_.emplace(comparison, measures).header());
  const bool draws_scene = png_file_ || command.video.any();
  if (draws_scene || plot_file_) offscreen_.emplace();
  if (!draws_scene) return;
  start_view_trails(comparison);
  if (command.video.with_plot) image_options_.plot = choose_plot(command, comparison.plots());
  open_videos();
}

void Outputs::write_sample() {
  if (trace_file_) trace_file_->write(trace_.line(comparison_->pane(0).world()));
  if (csv_file_) csv_file_->write(csv_->current_rows());
}

void Outputs::write_final_state() {
  if (png_file_) {
    Composer composer;
    const Image image =
        command_->video.panels
            ? picture_of_window(*comparison_, offscreen_->renderer(), image_options_.size)
            : draw_picture(offscreen_->renderer(), composer, *comparison_,
                           initial_camera(comparison_->pane(0)), image_options_);
    png_file_->write(encode_png(image, write_scene(comparison_->snapshot(), command_->png)));
  }
  if (save_file_) save_file_->write(write_scene(comparison_->snapshot(), command_->save));
  if (plot_file_) {
    const Plot plot = make_plot(*comparison_, choose_plot(*command_, comparison_->plots()));
    plot_file_->write(encode_png(offscreen_->renderer().picture(plot, image_options_.size)));
  }
  if (obj_file_) {
    write_current_obj(*comparison_, initial_camera(comparison_->pane(0)), command_->obj,
                      *obj_file_);
  }
  if (table_file_) {
    const bool tabs = equal_ignoring_case(fs::path(command_->table).extension().string(), ".tsv");
    table_file_->write(
        comparison_table(*comparison_, tabs ? TableFormat::tab_separated : TableFormat::markdown));
  }
}

void Outputs::commit() {
  for (Recording& recording : recordings_) recording.finish();  // first, as ffmpeg may yet fail
  for (auto* file :
       {&trace_file_, &csv_file_, &save_file_, &png_file_, &plot_file_, &table_file_, &obj_file_}) {
    if (file->has_value()) (*file)->commit();
  }
}

void Outputs::add_recording(
    double default_fps,
    const std::function<std::unique_ptr<FrameWriter>(const RecordingSpec&)>& open) {
  RecordingSpec spec = spec_;
  if (spec.fps == 0) spec.fps = default_fps;
  recordings_.emplace_back(spec, open(spec));
  recordings_.back().end_at(infinity);  // an event may change the timestep, and so the run's length
}

void Outputs::open_videos() {
  const auto add_format = [&](VideoFormat format, const std::string& path, double default_fps) {
    if (path.empty()) return;
    add_recording(default_fps, [&](const RecordingSpec& recording) {
      return open_video(
          offscreen_->renderer(),
          {.format = format,
           .path = path,
           .image_options = image_options_,
           .recording = recording,
           .camera = stationary_camera(initial_camera(comparison_->pane(0))),
           .scene = format == VideoFormat::pngs
                        ? write_scene(comparison_->authored(), fs::path(path) / "frame")
                        : ""});
    });
  };
  add_format(VideoFormat::gif, command_->video.gif, 25);
  add_format(VideoFormat::mp4, command_->video.mp4, 30);
  add_format(VideoFormat::pngs, command_->video.frames, 30);
  if (!command_->video.mp4.empty() &&
      (image_options_.size.width % 2 != 0 || image_options_.size.height % 2 != 0))
    print_message("an MP4's sides must be even, so an odd one grows by a pixel");
}

void Outputs::write_frames(bool is_last, const Interrupts& interrupts) {
  for (Recording& recording : recordings_) {
    if (is_last) recording.end_at(comparison_->time());
    while (recording.add_due_frame(*comparison_)) interrupts.check();
    if (is_last && recording.frames() == 0)
      throw InputError("--from: the run ended before that time");
  }
}

}  // namespace taut
