// Runs the commands of the manual as a reader would type them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "pages.hpp"
#include "terminal.hpp"

namespace taut::test {
namespace {

using testing::HasSubstr;

// Commands with these prefixes cannot run inside a test.
struct SkippedCommand {
  std::string_view prefix;
  std::string_view reason;
};
constexpr auto skipped_commands = std::to_array<SkippedCommand>({
    {"cmake -B", "it configures a build, as ./dev did for these tests"},
    {"cmake --build", "it builds these tests"},
    {"cmake --install", "tests/install runs it, into a folder of its own"},
    {"sudo ", "it changes the system; tests/install installs elsewhere, and opens the package"},
    {"clang-format-19 -i", "it rewrites sources; the lint runs the same program"},
    {"cmake --preset", "it configures a build for another platform"},
    {"micromamba ", "it downloads an environment, as ./dev test conda does"},
    {"pip install", "it builds the Python module, as ./dev test python and python-git do"},
    {"npm install", "it downloads Khronos's validator"},
    {"node -e", "it needs that download"},
});

// Values for the placeholders in a command's synopsis.
constexpr auto placeholders = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SCENE", "pendulum"},
    {"[SCENE]", "pendulum"},
    {"COMMAND", "run"},
    {"S", "0.1"},
    {"V", "15"},
    {"A", "45"},
    {"X,Y", "10,5"},
});

std::vector<std::string> commands_in(const Page::Block& block) {
  std::vector<std::string> commands;
  bool continued = false;
  for (std::string line : lines_of(block.text)) {
    if (line.empty() || line.starts_with('#')) continue;
    if (!continued) commands.emplace_back();
    continued = line.ends_with('\\');
    if (continued) line.pop_back();
    commands.back() += line.substr(0, line.find(" # "));
  }
  return commands;
}

// The benchmarks may not be built, so their names are looked up in the source.
void check_workloads(std::span<const std::string> words) {
  const std::string bench = all_text_in("tests/bench");
  for (const std::string& word : words) {
    if (std::islower(static_cast<unsigned char>(word[0])) == 0) continue;
    EXPECT_NE(bench.find('"' + word + '"'), std::string::npos) << word;
  }
}

// Runs a long fuzz or soak command with one case or one second, and checks that some test reads
// each of the command's environment variables.
void try_long_test(Terminal& terminal, const std::string& command) {
  const std::string tests = all_text_in("tests/survive") + all_text_in("tests/joints");
  for (const std::string& name : all_between(command, "TAUT_", "="))
    EXPECT_NE(tests.find("\"TAUT_" + name + '"'), std::string::npos) << name;
  std::string shortened;
  for (const std::string& word : words_of(command)) {
    const std::string name = word.substr(0, word.find('='));
    shortened +=
        (name.ends_with("_CASES") || name.ends_with("_SECONDS") ? name + "=1" : word) + ' ';
  }
  EXPECT_THAT(terminal.run(shortened), HasSubstr("[       OK ]"));
}

void try_command(Terminal& terminal, const std::string& command) {
  SCOPED_TRACE(command);
  const std::vector<std::string> words = words_of(command);
  const auto skipped = [&](const SkippedCommand& each) { return command.starts_with(each.prefix); };
  if (std::ranges::any_of(skipped_commands, skipped)) return;
  // A platform's own tests build all of Taut again, so only their existence is checked.
  if (words.size() == 3 && words[0] == "./dev" &&
      text_of("packaging/platforms.sh").find(words[1] + '_' + words[2] + "()") !=
          std::string::npos &&
      words[1] != "package")
    return;
  if (command.starts_with("./dev bench")) check_workloads(std::span(words).subspan(2));
  if (command.starts_with("TAUT_") && command.find("--gtest_filter") != std::string::npos) {
    try_long_test(terminal, command);
  } else if (command.starts_with("./dev ")) {
    terminal.run(command.substr(0, std::min(command.find(" ["), command.find(" …"))));
  } else {
    terminal.run(command);
  }
}

// Prose may mention a command without its required arguments; then its flags must be in --help.
void try_mention(Terminal& terminal, std::vector<std::string> words) {
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  const bool lacks_scene = has("check") && words.size() == 2;
  const bool lacks_length = (has("run") || has("sweep")) && !has("--seconds") && !has("--steps");
  const bool lacks_speed = (has("throw") || has("aim")) && !has("--speed");
  if (has("…") || lacks_scene || lacks_length || lacks_speed) {
    const std::string help = terminal.run("taut " + words[1] + " --help");
    for (const std::string& word : words) {
      if (!word.starts_with("--")) continue;
      EXPECT_THAT(help, HasSubstr(word));
    }
    return;
  }
  std::string command;
  for (const std::string& word : words) {
    const auto* known = std::ranges::find(placeholders, word, [](auto pair) { return pair.first; });
    command += fmt::format("{} ", known != placeholders.end() ? known->second : word);
  }
  try_command(terminal, command);
}

class Commands : public testing::TestWithParam<std::string> {};

TEST_P(Commands, Work) {
  const Page page(GetParam());
  Terminal terminal;
  for (const Page::Block& block : page.blocks) {
    EXPECT_NE(block.language, "") << "a block must name its language, so that no command is missed";
    if (block.language == "json" && block.text.find("\"format\"") != std::string::npos)
      terminal.run("cat >scene.json <<'END'\n" + block.text + "END\ntaut check scene.json");
    if (block.language != "sh") continue;
    for (const std::string& command : commands_in(block)) try_command(terminal, command);
  }
  for (const std::string& span : page.spans) {
    SCOPED_TRACE(span);
    for (const char* start : {"./dev ", "sudo ", "cmake ", "xargs ", "clang-format-19 "}) {
      if (span.starts_with(start)) try_command(terminal, span);
    }
    if (span.starts_with("taut ") || span.starts_with("build/taut "))
      try_mention(terminal, words_of(span));
  }
}

std::string name_of_page(const testing::TestParamInfo<std::string>& page) {
  std::string name = page.param.substr(0, page.param.size() - 3);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Manual, Commands, testing::ValuesIn(page_paths()), name_of_page);

TEST(Manual, ItDescribesEveryFlag) {
  Terminal terminal;
  const std::string page = text_of("docs/command-line.md");
  for (const std::string command : {"", "run", "sweep", "check", "throw", "aim"}) {
    for (const std::string& word : words_of(terminal.run("taut " + command + " --help"))) {
      if (!word.starts_with("--")) continue;
      const std::string flag = word.substr(0, word.find_first_of(",.;:)"));
      EXPECT_NE(page.find(flag), std::string::npos) << command << ' ' << flag;
    }
  }
}

}  // namespace
}  // namespace taut::test
