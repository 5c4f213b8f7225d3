#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace taut::test {

// A child process, which ends when this does, or when the test dies.
class Process {
 public:
  struct Setup {
    std::vector<std::string> environment;  // NAME=VALUE, or a bare NAME to unset
    std::filesystem::path output;          // for both of its streams; if empty, ours
  };

  Process(std::vector<std::string> command, const Setup& setup);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] bool running();
  void signal(int number) const;
  int wait();  // the exit status, or -1 after a signal

 private:
  pid_t id_ = 0;  // 0 once it has ended
  int status_ = 0;
};

}  // namespace taut::test
