#include "platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ranges>
#include <utility>

#ifdef __APPLE__
extern char** environ;
#endif

namespace taut {
namespace {

constexpr std::array deferred_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};

// Global, since a signal handler takes no context.
std::atomic<int> pending_signal = 0;

void record_signal(int signal) {
  // A step can take long, so a second Ctrl-C does not wait for it.
  if (pending_signal.exchange(signal) == SIGINT && signal == SIGINT) raise_by_default(SIGINT);
}

}  // namespace

int process_id() {
  return getpid();
}

void prepare_standard_streams() {}

int finish_process(int status) {
  return status;
}

void leave_own_console() {}

DeferredSignals::DeferredSignals() {
  for (std::size_t i = 0; i < deferred_signals.size(); ++i) {
    const int signal = deferred_signals[i];
    previous_[i] = std::signal(signal, SIG_IGN);
    const bool fails_the_write = signal == SIGPIPE || signal == SIGXFSZ;
    // A signal that was ignored, as under `nohup`, stays ignored.
    if (!fails_the_write && previous_[i] != SIG_IGN) std::signal(signal, record_signal);
  }
}

DeferredSignals::~DeferredSignals() {
  for (std::size_t i = 0; i < previous_.size(); ++i) std::signal(deferred_signals[i], previous_[i]);
}

int DeferredSignals::pending() const {
  return pending_signal;
}

void raise_by_default(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::filesystem::path find_program(const std::string& name) {
  const char* search = std::getenv("PATH");
  for (const auto folder :
       std::views::split(std::string_view(search != nullptr ? search : "/usr/bin"), ':')) {
    std::filesystem::path program = std::filesystem::path(folder.begin(), folder.end()) / name;
    std::error_code ignored;
    if (is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0) return program;
  }
  return {};
}

struct ChildProcess::Handles {
  int input = -1;
  pid_t id = 0;
};

ChildProcess::ChildProcess() : handles_(std::make_unique<Handles>()) {}

std::string ChildProcess::output_name() const {
  return "/dev/fd/1";
}

ChildProcess::~ChildProcess() {
  if (handles_->id > 0) kill(handles_->id, SIGKILL);
  wait();
}

std::error_code ChildProcess::start(std::vector<std::string> arguments, std::FILE* output,
                                    std::FILE* errors) {
  const std::filesystem::path program = find_program(arguments.front());
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  // Unlike a pipe, a socket can be written to with no SIGPIPE if the child has died.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return {errno, std::generic_category()};
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  handles_->input = ends[1];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
  // In its own process group, it does not get the SIGINT of Ctrl-C, which we handle.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawn(&handles_->id, program.c_str(), &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error != 0) handles_->id = 0;
  return {error, std::generic_category()};
}

bool ChildProcess::write(std::span<const std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(handles_->input, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

bool ChildProcess::wait() {
  if (handles_->input >= 0) close(std::exchange(handles_->input, -1));
  if (handles_->id <= 0) return false;
  int status = 0;
  while (waitpid(handles_->id, &status, 0) < 0 && errno == EINTR) {
  }
  handles_->id = 0;
  return status == 0;
}

}  // namespace taut
