#include "cli/filming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "render/draw/launchers.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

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

}  // namespace

Framing framing_of(const RunCommand& command) {
  const FilmOptions& film = command.film;
  if (film.transparent && command.png.empty() && film.frames.empty()) {
    throw InputError("--transparent needs --png or --frames: a GIF or an MP4 has a background");
  }
  if (film.panels && command.png.empty()) throw InputError("--panels needs --png");
  return {.size = parse_size(command.size),
          .transparent = film.transparent,
          .labels = !film.no_labels,
          .legend = !film.no_legend};
}

Filming::Filming(const RunCommand& command, const Comparison& comparison)
    : command_(&command), comparison_(&comparison) {
  const FilmOptions& film = command.film;
  const double timestep = comparison.timestep();
  const double seconds = static_cast<double>(command.duration.count_steps(timestep)) * timestep;
  if (film.from > 0 && film.from >= seconds) {
    throw InputError(
        fmt::format("--from: must be less than the run's {:g} s, not {:g}", seconds, film.from));
  }
  if (!film.gif.empty() && film.fps > max_gif_fps) {
    throw InputError(fmt::format("--fps: a GIF plays at most {} frames/s, not {:g}; try --mp4",
                                 max_gif_fps, film.fps));
  }
  spec_ = {.fps = film.fps,
           .speed = film.speed,
           .from = comparison.time() + film.from,
           .to = comparison.time() + seconds};
}

void Filming::add(double usual_fps,
                  const std::function<std::unique_ptr<FrameWriter>(const TakeSpec&)>& open) {
  TakeSpec spec = spec_;
  if (spec.fps == 0) spec.fps = usual_fps;
  takes_.emplace_back(spec, open(spec));
  takes_.back().end_at(infinity);  // an event may change the timestep, and so the run's length
}

void Filming::open_films(Renderer& renderer, const Framing& framing) {
  const auto film = [&](FilmFormat format, const std::string& path, double usual_fps) {
    if (path.empty()) return;
    add(usual_fps, [&](const TakeSpec& take) {
      return open_film(renderer, {.format = format,
                                  .path = path,
                                  .framing = framing,
                                  .take = take,
                                  .camera = steady_camera(opening_camera(comparison_->pane(0))),
                                  .scene = format == FilmFormat::pngs
                                               ? write_scene(comparison_->authored(),
                                                             std::filesystem::path(path) / "frame")
                                               : ""});
    });
  };
  film(FilmFormat::gif, command_->film.gif, 25);
  film(FilmFormat::mp4, command_->film.mp4, 30);
  film(FilmFormat::pngs, command_->film.frames, 30);
  if (!command_->film.mp4.empty() && (framing.size.width % 2 != 0 || framing.size.height % 2 != 0))
    tell("an MP4's sides must be even, so an odd one grows by a pixel");
}

void Filming::write_due_frames(bool is_last, const Interrupts& interrupts) {
  for (Take& take : takes_) {
    if (is_last) take.end_at(comparison_->time());
    while (take.add_due_frame(*comparison_)) interrupts.check();
    if (is_last && take.frames() == 0) throw InputError("--from: the run ended before that time");
  }
}

void Filming::commit() {
  for (Take& take : takes_) take.finish();
}

}  // namespace taut
