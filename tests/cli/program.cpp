#include "cli/program.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <sstream>

#include "io/files.hpp"
#include "io/json.hpp"
#include "support/program_path.hpp"

namespace taut::test {

namespace {
constexpr std::size_t max_bytes = 64 << 20;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

pid_t Program::start(const std::string& arguments, const std::function<void()>& prepare) {
  std::vector<std::string> words = split("taut " + arguments, ' ');
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  const pid_t process = fork();
  if (process != 0) return process;
  unsetenv("DISPLAY");
  unsetenv("WAYLAND_DISPLAY");
  std::signal(SIGINT, SIG_DFL);  // a background job inherits it ignored
  dup2(creat((streams_.path() / "out").c_str(), 0600), STDOUT_FILENO);
  dup2(creat((streams_.path() / "err").c_str(), 0600), STDERR_FILENO);
  if (chdir(folder_.path().c_str()) != 0) _exit(127);
  if (prepare) prepare();
  execv(program_path(), pointers.data());
  _exit(127);
}

Exit Program::finish(pid_t process) {
  int status = 0;
  EXPECT_EQ(waitpid(process, &status, 0), process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_file(streams_.path() / "out", max_bytes),
          read_file(streams_.path() / "err", max_bytes)};
}

Value Program::run(const std::string& arguments) {
  const Exit exit = taut("run " + arguments);
  EXPECT_EQ(exit.status, 0) << exit.err;
  return parse_json(exit.out, "the summary");
}

void Program::write(const std::string& name, std::string_view text) {
  write_file(folder_.path() / name, text);
}

std::string Program::read(const std::string& name) const {
  return read_file(folder_.path() / name, max_bytes);
}

std::set<std::string> Program::files() const {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
    names.insert(entry.path().filename().string());
  }
  return names;
}

}  // namespace taut::test
