#include "cli/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/app.hpp"
#include "io/errors.hpp"
#include "io/image.hpp"
#include "render/frame.hpp"
#include "render/measure_plots.hpp"
#include "render/model/model_export.hpp"
#include "scene/scene_file.hpp"
#include "scene/web_page.hpp"

namespace taut {
namespace {

namespace fs = std::filesystem;

// The measures that were asked for, or else the scene's first plot, or else the energy. The
// scene's theory lines come along if they are for the first of those measures.
PlotSpec choose_plot(const RunCommand& command, Comparison& comparison,
                     const std::vector<MeasureId>& measures) {
  const std::vector<PlotSpec>& plots = comparison.plots();
  const Topology& topology = *comparison.pane(0).world().topology;
  PlotSpec spec = plots.empty() ? PlotSpec{{"world.energy"}} : plots.front();
  if (!measures.empty()) {
    spec = {};
    for (const MeasureId id : measures) spec.measures.push_back(measure_path(topology, id));
    const auto same = std::ranges::find_if(plots, [&](const PlotSpec& plot) {
      return find_measure(topology, plot.measures.front()) == measures.front();
    });
    if (same != plots.end()) spec.theory = same->theory;
  }
  if (!command.against.empty()) {
    spec.against = command.against;
    with_error_prefix(comparison.scene().source + ": --against ",
                      [&] { comparison.prioritize(find_measure(topology, spec.against).object); });
  }
  if (!command.theory.empty()) spec.theory = parse_theory(command.theory, comparison.scene());
  return spec;
}

bool is_spreadsheet(const std::string& table) {
  return has_extension(table, ".csv") || has_extension(table, ".tsv");
}

// Returns whether one takes standard output.
bool check_outputs(const RunCommand& command) {
  if ((!command.against.empty() || !command.theory.empty()) && command.plot.empty() &&
      !command.video.with_plot) {
    throw InputError("--against and --theory need --plot or --with-plot");
  }
  if ((command.csv_style.units || command.csv_style.decimal_comma) && command.csv.empty() &&
      !is_spreadsheet(command.table)) {
    throw InputError("--units and --decimal-comma need --csv, or a --table named .csv or .tsv");
  }
  return check_output_files(
      {{"--trace", command.trace, {"JSON Lines", {".jsonl", ".json"}, true}},
       {"--csv", command.csv, output_formats::csv},
       {"--png", command.png, {"PNG", {".png"}}},
       {"--gif", command.video.gif, {"GIF", {".gif"}}},
       {"--mp4", command.video.mp4, {"MP4", {".mp4"}}},
       {"--frames", command.video.frames, {"a folder of PNGs"}},
       {"--glb", command.glb, {"binary glTF", {".glb"}}},
       {"--obj", command.obj, {"OBJ", {".obj"}, true}},
       {"--html", command.html, {"HTML", {".html", ".htm"}, true}},
       {"--plot", command.plot, output_formats::plot},
       {"--table", command.table, {"Markdown, CSV or TSV", {".md", ".csv", ".tsv"}, true}},
       {"--save", command.save, {"JSON", {".json", ".jsonc"}, true}}},
      command.scene.name);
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

Outputs::Outputs(const RunCommand& command, Comparison& comparison,
                 const std::vector<MeasureId>& measures)
    : command_(&command),
      comparison_(&comparison),
      image_options_(image_options_of(command)),
      spec_(recording_spec_of(command, comparison)),
      takes_standard_output_(check_outputs(command)),
      plot_(choose_plot(command, comparison, measures)) {
  if (!command.trace.empty()) trace_file_.emplace(command.trace);
  if (!command.csv.empty()) csv_file_.emplace(command.csv);
  if (!command.save.empty()) save_file_.emplace(command.save);
  if (!command.png.empty()) png_file_.emplace(command.png);
  if (!command.plot.empty()) plot_file_.emplace(command.plot, image_options_.size, offscreen_);
  if (!command.table.empty()) table_file_.emplace(command.table);
  if (!command.obj.empty()) obj_file_.emplace(command.obj);
  if (!command.html.empty())
    html_file_.emplace(command.html).write(web_page(comparison.authored()));
  if (!command.glb.empty()) {
    add_recording(30, [&](const RecordingSpec& recording) {
      return open_glb(command.glb, recording, comparison, initial_camera(comparison.pane(0)));
    });
  }

  if (csv_file_) {
    csv_.emplace(comparison, measures, style_for_file(command.csv_style, command.csv));
    csv_file_->write(csv_->header());
  }
  if (!png_file_ && !command.video.any()) return;
  if (!offscreen_) offscreen_.emplace();
  start_view_trails(comparison);
  if (command.video.with_plot) image_options_.plot = plot_;
  open_videos();
}

void Outputs::write_sample() {
  if (trace_file_) trace_file_->write(trace_.line(comparison_->pane(0).measured_world()));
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
  if (save_file_) {
    // With no folder to start from, the names of its meshes and textures are absolute.
    const bool printed = command_->save == standard_output;
    save_file_->write(write_scene(comparison_->snapshot(), printed ? "" : command_->save));
  }
  if (plot_file_ || image_options_.plot) report_missing_theory(plot_.theory, comparison_->scene());
  if (plot_file_) plot_file_->write(make_plot(*comparison_, plot_));
  if (obj_file_) {
    write_current_obj(*comparison_, initial_camera(comparison_->pane(0)), command_->obj,
                      *obj_file_);
  }
  if (table_file_) {
    const CsvStyle style = style_for_file(command_->csv_style, command_->table);
    table_file_->write(is_spreadsheet(command_->table) ? comparison_csv(*comparison_, style)
                                                       : comparison_table(*comparison_));
  }
}

void Outputs::commit() {
  for (Recording& recording : recordings_) recording.finish();  // first, as ffmpeg may yet fail
  for (auto* file :
       {&trace_file_, &csv_file_, &save_file_, &png_file_, &table_file_, &obj_file_, &html_file_}) {
    if (file->has_value()) (*file)->commit();
  }
  if (plot_file_) plot_file_->commit();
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
