#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/csv.hpp"
#include "lab/sweep.hpp"
#include "platform/parallel.hpp"
#include "scene/scene.hpp"

// Each command's options, and the function that executes it and returns the exit status. Bad input
// throws InputError, and a system failure SystemError.
namespace taut {

// How the command line names a scene and amends it.
struct SceneOptions {
  std::string name;                  // a preset or a file
  std::vector<std::string> changes;  // --set
  std::vector<std::string> panes;    // --pane
  bool compare = false;              // --compare
};

// Throws InputError.
Scene open_scene(const SceneOptions& options);

enum ExitStatus : std::uint8_t { exit_success, exit_system_error, exit_bad_input, exit_blew_up };

struct WindowCommand {
  SceneOptions scene;
  Execution::Limits limits;
  bool present = false;
};
int execute(const WindowCommand& command);

int execute_check(const SceneOptions& options);

struct VideoOptions {
  std::string gif;  // files to write; empty for none
  std::string mp4;
  std::string frames;  // a folder
  double fps = 0;      // 0 for the format's default rate
  double from = 0;     // s into the run
  double speed = 1;
  bool transparent = false;
  bool panels = false;
  bool with_plot = false;
  bool no_labels = false;
  bool no_legend = false;

  [[nodiscard]] bool any() const { return !gif.empty() || !mp4.empty() || !frames.empty(); }
};

struct RunCommand {
  SceneOptions scene;
  Duration duration;
  Execution::Limits limits;
  std::string balance;  // "time", "stretch" or nothing
  std::vector<std::string> measures;
  std::string against;
  std::vector<std::string> theory;
  CsvStyle csv_style;
  std::int64_t every = 1;
  bool profile = false;
  std::string size = "1280x720";
  // Files to write; empty for none.
  std::string trace;
  std::string csv;
  std::string save;
  std::string png;
  std::string plot;
  std::string table;
  std::string glb;
  std::string obj;
  std::string html;
  VideoOptions video;
};
int execute(const RunCommand& command);

struct SweepCommand {
  SceneOptions scene;
  Duration duration;
  Execution::Limits limits;
  std::vector<std::string> variations;
  std::vector<std::string> measures;
  std::vector<std::string> theory;
  CsvStyle csv_style;
  std::string size = "1280x720";
  std::string csv;  // empty for standard output
  std::string plot;
};
int execute(const SweepCommand& command);

// A line for each preset: its name, topic and title.
std::string preset_list();

}  // namespace taut
