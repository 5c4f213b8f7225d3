#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <system_error>
#include <vector>

namespace taut {

// Whether a child may open its output a second time, to read it. On macOS the two would share one
// position.
#ifdef __APPLE__
inline constexpr bool child_can_reread_output = false;
#else
inline constexpr bool child_can_reread_output = true;
#endif

int process_id();

// Call it first. It makes the standard streams carry UTF-8, byte for byte.
void prepare_standard_streams();

// Call it last. It returns the status, or ends the process with it.
int finish_process(int status);

// Closes a console window that was opened for this program alone, as by a double click.
void leave_own_console();

// While it exists, SIGINT, SIGHUP and SIGTERM are only recorded, except for a second SIGINT.
// SIGPIPE and SIGXFSZ are ignored, so the write fails instead of ending the process.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  [[nodiscard]] int pending() const;  // the last one recorded, or 0

 private:
  std::array<void (*)(int), 5> previous_{};
};

// Raises a signal with its default action.
void raise_by_default(int signal);

// Searches the PATH. Empty if it is not there.
std::filesystem::path find_program(const std::string& name);

// A program that is started with no shell, and is killed if it outlives this object.
class ChildProcess {
 public:
  ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // The name of a file that the program may write and seek in. What it holds at the end is in
  // `output` after wait().
  [[nodiscard]] std::string output_name() const;

  // The first argument is the program's name.
  std::error_code start(std::vector<std::string> arguments, std::FILE* output, std::FILE* errors);
  // To its standard input. Returns false if it has stopped reading.
  [[nodiscard]] bool write(std::span<const std::uint8_t> bytes) const;
  // Closes its standard input, and returns whether it then exits with status 0.
  bool wait();

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace taut
