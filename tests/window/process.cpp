#include "process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace taut::test {

Process::Process(std::vector<std::string> command, const Setup& setup) : id_(fork()) {
  if (id_ < 0) throw std::runtime_error("cannot start " + command.front());
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (const std::string& variable : setup.environment) {
    const std::size_t sign = variable.find('=');
    if (sign == std::string::npos) {
      unsetenv(variable.c_str());
    } else {
      setenv(variable.substr(0, sign).c_str(), variable.substr(sign + 1).c_str(), 1);
    }
  }
  if (!setup.output.empty()) {
    const int file = open(setup.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
  }
  std::vector<char*> arguments(command.size() + 1, nullptr);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  execvp(arguments.front(), arguments.data());
  std::perror(arguments.front());
  _exit(127);
}

Process::~Process() {
  if (id_ != 0) kill(id_, SIGTERM);
  wait();
}

bool Process::running() {
  if (id_ != 0 && waitpid(id_, &status_, WNOHANG) != 0) id_ = 0;
  return id_ != 0;
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

int Process::wait() {
  if (id_ != 0) waitpid(id_, &status_, 0);
  id_ = 0;
  return WIFEXITED(status_) ? WEXITSTATUS(status_) : -1;
}

}  // namespace taut::test
