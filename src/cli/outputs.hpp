#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/plot_output.hpp"
#include "io/files.hpp"
#include "lab/tables.hpp"
#include "lab/trace.hpp"
#include "render/renderer.hpp"
#include "render/video/video.hpp"

namespace taut {

// The files that a run writes. All are opened first, so that an unwritable one fails before any
// simulation, and none appears under its name before commit().
class Outputs {
 public:
  // `command` and `comparison` must outlive this.
  Outputs(const RunCommand& command, Comparison& comparison,
          const std::vector<MeasureId>& measures);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  void write_sample();
  void write_frames(bool is_last, const Interrupts& interrupts);  // after every step
  void write_final_state();
  void commit();
  [[nodiscard]] bool takes_standard_output() const { return takes_standard_output_; }

 private:
  // At `default_fps`, unless the command says otherwise.
  void add_recording(double default_fps,
                     const std::function<std::unique_ptr<FrameWriter>(const RecordingSpec&)>& open);
  void open_videos();

  const RunCommand* command_;
  const Comparison* comparison_;
  ImageOptions image_options_;
  RecordingSpec spec_;
  bool takes_standard_output_;
  PlotSpec plot_;
  std::optional<AtomicFile> trace_file_;
  std::optional<AtomicFile> csv_file_;
  std::optional<AtomicFile> save_file_;
  std::optional<AtomicFile> png_file_;
  std::optional<AtomicFile> table_file_;
  std::optional<AtomicFile> obj_file_;
  std::optional<AtomicFile> html_file_;
  Trace trace_;
  std::optional<MeasureCsv> csv_;
  std::optional<OffscreenRenderer> offscreen_;
  std::optional<PlotOutput> plot_file_;
  std::vector<Recording> recordings_;
};

}  // namespace taut
