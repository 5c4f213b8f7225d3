#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace taut {

// A feature's subcommand, described as data, since only main.cpp includes the parser.
struct FeatureCommand {
  struct Option {
    std::string flag;
    std::string value;  // its name in the help
    // Where it is stored: as typed, as a file's name, or as a switch that takes no value.
    std::variant<std::optional<std::string>*, std::string*, bool*> destination;
    std::string help;
    bool required = false;
    std::string needs;  // an earlier flag
  };

  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<int()> execute;  // it owns the destinations, and returns the exit status
};

struct CliHooks {
  std::vector<FeatureCommand> (*make_commands)() = nullptr;
};

const std::vector<CliHooks>& cli_hooks();

}  // namespace taut
