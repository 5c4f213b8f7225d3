#pragma once

#include <functional>
#include <vector>

#include "cli/commands.hpp"
#include "render/film/film.hpp"

namespace taut {

class Interrupts;

// What the flags ask a picture or a film to show, but for the plot. Throws InputError.
Framing framing_of(const RunCommand& command);

// The films and animations of a run.
class Filming {
 public:
  // The run starts at the comparison's present. Throws InputError.
  Filming(const RunCommand& command, const Comparison& comparison);

  // Opens each film that the command names.
  void open_films(Renderer& renderer, const Framing& framing);
  // Gives any other writer the same frames, at `usual_fps` unless the command says otherwise.
  void add(double usual_fps,
           const std::function<std::unique_ptr<FrameWriter>(const TakeSpec&)>& open);

  // Call at the start, and after every step.
  void write_due_frames(bool is_last, const Interrupts& interrupts);
  void commit();

 private:
  const RunCommand* command_;
  const Comparison* comparison_;
  TakeSpec spec_;
  std::vector<Take> takes_;
};

}  // namespace taut
