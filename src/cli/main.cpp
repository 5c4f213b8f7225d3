// The only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <exception>
#include <map>
#include <new>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/hooks.hpp"
#include "gpu/backend.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "io/video_encoder.hpp"
#include "lab/measures.hpp"
#include "platform/host.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

// Shows an option's value by name, without CLI11's notes on how it is checked.
class PlainFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string value = option->get_type_name();
    if (option->get_type_size() == 0 || option->get_positional()) return "";
    return ' ' + value.substr(0, value.find(':'));
  }
};

// CLI11's own conversion accepts "nan", and reads "010" as eight.
template <typename Number>
CLI::Option* add_number(CLI::App& app, const std::string& flag, Number& destination, double min,
                        double max, const std::string& help) {
  constexpr bool integer = !std::is_floating_point_v<Number>;
  const auto convert = [=, &destination](const std::string& text) {
    const std::optional<double> number = parse_number(text);
    if (!number || *number < min || *number > max || (integer && *number != std::floor(*number))) {
      throw InputError(fmt::format(R"({}: must be a {}number from {:g} to {:g}, not "{}")", flag,
                                   integer ? "whole " : "", min, max, text));
    }
    destination = static_cast<Number>(*number);
  };
  return app.add_option_function<std::string>(flag, convert, help)->type_name(integer ? "N" : "S");
}

CLI::Option* add_repeatable(CLI::App& app, const std::string& flag, const std::string& value,
                            std::vector<std::string>& values, const std::string& help) {
  return app.add_option(flag, values, help)->type_name(value)->allow_extra_args(false);
}

CLI::Option* add_file(CLI::App& app, const std::string& flag, std::string& path,
                      const std::string& help) {
  const auto named = [](const std::string& text) {
    return text.empty() ? "needs a file name" : "";
  };
  return app.add_option(flag, path, help)->type_name("FILE")->check(named);
}

CLI::Option* add_scene(CLI::App& app, SceneOptions& scene) {
  add_repeatable(app, "--set", "PATH=VALUE", scene.changes,
                 "Change a setting; VALUE is JSON or a bare word (repeatable)");
  return app.add_option("SCENE", scene.name, "A preset's name, a scene file or a model");
}

void add_panes(CLI::App& app, SceneOptions& scene) {
  CLI::Option* pane = add_repeatable(app, "--pane", "PATH=VALUE,...", scene.panes,
                                     "A pane of a comparison, with its own settings (up to 4)");
  app.add_flag("--compare", scene.compare,
               "Put the default solver beside Verlet; for bodies, one substep")
      ->excludes(pane);
}

// It may be left out if the flag `instead` names the only output.
void add_duration(CLI::App& app, Duration& duration, const std::string& instead = "") {
  CLI::Option* seconds =
      add_number(app, "--seconds", duration.seconds, 0, 1e9, "Simulated time to run for");
  CLI::Option* steps =
      add_number(app, "--steps", duration.steps, 0, Duration::max_steps, "Steps to run for");
  seconds->excludes(steps);
  app.callback([=, &app] {
    const auto outputs = app.get_options([](const CLI::Option* option) {
      const std::string type = option->get_type_name();
      return !option->empty() && (type.starts_with("FILE") || type.starts_with("FOLDER"));
    });
    const bool waived = outputs.size() == 1 && outputs[0]->get_name() == instead;
    if (seconds->empty() && steps->empty() && !waived) {
      throw InputError("say how long to run, with --seconds S or --steps N");
    }
  });
}

void add_limits(CLI::App& app, Execution::Limits& limits) {
  add_number(app, "--threads", limits.threads, 0, 1024,
             "Threads to use; 0, the default, is one for each core");
  const auto store = [&](const std::string& word) { limits.simd = word == "on"; };
  app.add_option_function<std::string>("--simd", store, "Whether to use SIMD instructions")
      ->type_name("on|off")
      ->check(CLI::IsMember({"on", "off"}));
}

void add_csv_style(CLI::App& app, CsvStyle& style) {
  app.add_flag("--units", style.units, "Put units in the header of the CSV");
  app.add_flag("--decimal-comma", style.decimal_comma,
               "Write the CSV with semicolons and decimal commas");
}

void add_window(CLI::App& app, WindowCommand& window) {
  add_scene(app, window.scene);
  add_panes(app, window.scene);
  app.add_flag("--present", window.present, "Start in presentation mode, on the full screen");
  add_limits(app, window.limits);
}

void add_video(CLI::App& app, VideoOptions& video) {
  add_file(app, "--gif", video.gif, "Record the run as a GIF");
  add_file(app, "--mp4", video.mp4, "Record the run as an MP4; needs ffmpeg");
  add_file(app, "--frames", video.frames, "Record the run as numbered PNGs, in a new folder")
      ->type_name("FOLDER");
  add_number(app, "--fps", video.fps, 1, max_fps, "Frames per second; 25 for a GIF, or else 30")
      ->type_name("N");
  add_number(app, "--from", video.from, 0, 1e9, "Start recording this long into the run");
  add_number(app, "--speed", video.speed, 0.001, 1000,
             "Simulated seconds per second of video; 0.25 is slow motion")
      ->type_name("X");
  CLI::Option* clear =
      app.add_flag("--transparent", video.transparent, "No background in --png and --frames");
  CLI::Option* plot = app.add_flag("--with-plot", video.with_plot, "Put the plot under the scene");
  CLI::Option* labels =
      app.add_flag("--no-labels", video.no_labels, "Leave out the panes' names and statistics");
  CLI::Option* legend =
      app.add_flag("--no-legend", video.no_legend, "Leave out the colour and length legends");
  app.add_flag("--panels", video.panels, "Draw the whole window in --png")
      ->excludes(clear, plot, labels, legend);
}

void add_run(CLI::App& app, RunCommand& run) {
  add_duration(app, run.duration, "--html");
  add_scene(app, run.scene)->required();
  add_panes(app, run.scene);
  app.add_option("--balance", run.balance, "First give all panes the first one's time or stretch")
      ->type_name("time|stretch")
      ->check(CLI::IsMember({"time", "stretch"}));
  add_repeatable(app, "--measure", "PATH", run.measures,
                 "A measure for the summary, --csv and --plot (repeatable)");
  add_file(app, "--trace", run.trace, "Write the full state as JSON Lines");
  add_file(app, "--csv", run.csv, "Write the measures as CSV; - is standard output");
  add_csv_style(app, run.csv_style);
  add_number(app, "--every", run.every, 1, Duration::max_steps,
             "Steps between the lines of --trace and --csv");
  add_file(app, "--save", run.save, "Write the scene with its state, to be continued");
  add_file(app, "--png", run.png, "Render the final state");
  add_file(app, "--plot", run.plot, "Draw the measures, as PNG or .svg");
  app.add_option("--against", run.against, "The measure to plot them against, in place of time")
      ->type_name("PATH");
  add_repeatable(app, "--theory", "FORMULA", run.theory,
                 "A line on the plot, such as 'rope.mass * g' (repeatable)");
  app.add_option("--size", run.size, "Of images and videos; 1280x720 by default")->type_name("WxH");
  add_video(app, run.video);
  add_file(app, "--glb", run.glb, "Write the motion as an animated glTF 2.0 model");
  add_file(app, "--obj", run.obj, "Write the final state as an OBJ model");
  add_file(app, "--html", run.html,
           "Write a web page that plays the scene live; needs no --seconds");
  add_file(app, "--table", run.table, "Write the panes' statistics as Markdown, .csv or .tsv");
  app.add_flag("--profile", run.profile, "Print the time of each phase, on standard error");
  add_limits(app, run.limits);
}

void add_sweep(CLI::App& app, SweepCommand& sweep) {
  add_duration(app, sweep.duration);
  add_scene(app, sweep.scene)->required();
  add_repeatable(app, "--vary", "PATH=VALUES", sweep.variations,
                 "FROM:TO:STEP or A,B,C; repeat it for every combination")
      ->required();
  add_repeatable(app, "--measure", "PATH[:STAT]", sweep.measures,
                 "Its last value, or its min, max, mean, amplitude or period (repeatable)")
      ->required();
  add_file(app, "--csv", sweep.csv, "Write the CSV here, in place of standard output");
  add_csv_style(app, sweep.csv_style);
  CLI::Option* plot = add_file(app, "--plot", sweep.plot,
                               "Draw the measures against the first --vary, as PNG or .svg");
  add_repeatable(app, "--theory", "FORMULA", sweep.theory,
                 "A curve on the plot, such as '2 * pi * sqrt(rope.length / g)' (repeatable)")
      ->needs(plot);
  app.add_option("--size", sweep.size, "Of the plot; 1280x720 by default")
      ->type_name("WxH")
      ->needs(plot);
  add_limits(app, sweep.limits);
}

void add_feature_option(CLI::App& app, const FeatureCommand::Option& declared) {
  const auto& [flag, value, destination, help, required, needs] = declared;
  CLI::Option* option = nullptr;
  if (bool* const* on = std::get_if<bool*>(&destination)) {
    option = app.add_flag(flag, **on, help);
  } else if (std::string* const* file = std::get_if<std::string*>(&destination)) {
    option = add_file(app, flag, **file, help);
  } else {
    auto* text = std::get<std::optional<std::string>*>(destination);
    const auto store = [text](const std::string& word) { *text = word; };
    option = app.add_option_function<std::string>(flag, store, help)->type_name(value);
  }
  option->required(required);
  if (!needs.empty()) option->needs(app.get_option(needs));
}

// CLI11 would only say that it did not expect these.
[[noreturn]] void reject_extra_arguments(CLI::App& app, const std::string& scene) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const CLI::App& command = chosen.empty() ? app : *chosen.front();
  const std::string extra = app.remaining(true).front();
  std::vector<std::string> words;
  std::string message = fmt::format(R"(unexpected argument "{}")", extra);
  std::string unknown = extra;
  if (chosen.empty() && !scene.empty() && !extra.starts_with('-')) {
    for (const CLI::App* each : app.get_subcommands({})) words.push_back(each->get_name());
    message = fmt::format(R"("{}" is not a command)", scene);
    unknown = scene;
  } else if (extra.starts_with('-')) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) words.push_back(option->get_name());
    }
    message = fmt::format(R"(unknown option "{}")", extra);
  }
  if (words.empty()) throw InputError(message);
  const std::vector<std::string_view> valid(words.begin(), words.end());
  throw InputError(fmt::format("{}; {}", message, suggest(unknown, valid)));
}

int print_text(const std::string& text) {
  print(text);
  return exit_success;
}

// Parses the arguments, and executes the command that they name.
int run_command_line(int count, const char* const* arguments) {
  CLI::App app("Taut, a physics sandbox. With no command, it opens the window.", "taut");
  app.allow_windows_style_options(false);  // on Windows, a path may start with a slash
  app.set_version_flag("--version", "taut " TAUT_VERSION);
  app.require_subcommand(0, 1);
  app.formatter(std::make_shared<PlainFormatter>());
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(26);
  std::map<std::string, std::function<int()>> actions;
  const auto add_command = [&](const std::string& name, const std::string& help,
                               const std::function<int()>& action) -> CLI::App& {
    actions[name] = action;
    return *app.add_subcommand(name, help)->group("Commands");
  };
  const auto executes = [](const auto& command) { return [&] { return execute(command); }; };
  const auto prints = [](std::string (*text)()) { return [text] { return print_text(text()); }; };

  WindowCommand window;
  SceneOptions checked;
  RunCommand run;
  SweepCommand sweep;
  const auto check = [&] { return execute_check(checked); };
  add_window(app, window);
  add_command("list", "List the presets", prints(preset_list));
  add_scene(add_command("check", "Check a scene without running it", check), checked)->required();
  add_run(add_command("run", "Simulate with no window, and print a JSON summary", executes(run)),
          run);
  add_sweep(
      add_command("sweep", "Run once for each value of a setting, and print CSV", executes(sweep)),
      sweep);
  for (const CliHooks& hooks : cli_hooks()) {
    for (const FeatureCommand& command : hooks.make_commands()) {
      CLI::App& added = add_command(command.name, command.help, command.execute);
      for (const FeatureCommand::Option& option : command.options)
        add_feature_option(added, option);
    }
  }
  add_command("settings", "Describe every setting of a scene", prints(settings_reference));
  add_command("schema", "Print the JSON Schema of scene files", prints(scene_schema));
  add_command("measures", "Describe every measure", prints(measures_reference));

  try {
    app.parse(count, arguments);
  } catch (const CLI::CallForHelp&) {
    return print_text(app.help());
  } catch (const CLI::CallForVersion& version) {
    return print_text(std::string(version.what()) + '\n');
  } catch (const CLI::ParseError& error) {
    // A misspelt flag is the likelier cause of whatever else is wrong.
    if (app.remaining_size(true) > 0) reject_extra_arguments(app, window.scene.name);
    throw InputError(fmt::format("{} (see taut --help)", error.what()));
  } catch (const InputError&) {
    if (app.remaining_size(true) > 0) reject_extra_arguments(app, window.scene.name);
    throw;
  }

  if (app.get_subcommands().empty()) return execute(window);
  const std::string name = app.get_subcommands().front()->get_name();
  if (name != arguments[1]) {
    throw InputError(fmt::format("the command comes first: taut {} ...", name));
  }
  return actions.at(name)();
}

// The one place where an exception becomes a message and an exit status.
int run_and_report(int count, char** arguments) {
  try {
    return run_command_line(count, arguments);
  } catch (const Interrupted& interrupted) {
    raise_by_default(interrupted.signal);  // as the shell expects
    return 128 + interrupted.signal;
  } catch (const InputError& error) {
    print_message(error.what());
    return exit_bad_input;
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return exit_system_error;
}

}  // namespace
}  // namespace taut

int main(int count, char** arguments) {
  taut::prepare_standard_streams();
  if constexpr (!taut::in_browser) taut::enable_gpu_backend();
  return taut::finish_process(taut::run_and_report(count, arguments));
}
