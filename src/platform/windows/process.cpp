#include "platform/process.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "platform/files.hpp"
#include "platform/folders.hpp"

namespace taut {
namespace {

constexpr std::array deferred_signals{SIGINT, SIGTERM, SIGBREAK};

// Global, since a signal handler takes no context.
std::atomic<int> pending_signal = 0;

const UINT first_code_page = GetConsoleOutputCP();

// Windows removes a handler as it calls it, so a second Ctrl-C ends the process at once.
void record_signal(int signal) {
  pending_signal = signal;
}

// As CommandLineToArgvW reads it: backslashes are doubled only before a quote.
std::string quoted_argument(const std::string& argument) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

HANDLE inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE,
                  DUPLICATE_SAME_ACCESS);
  return copy;
}

std::error_code last_system_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

bool append_file(const std::filesystem::path& name, std::FILE* to) {
  const FileHandle from = open_stream(name, "r");
  std::array<char, 1 << 16> block{};
  while (from && std::feof(from.get()) == 0) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), from.get());
    if (std::ferror(from.get()) != 0 || std::fwrite(block.data(), 1, size, to) != size)
      return false;
  }
  return from != nullptr;
}

}  // namespace

int process_id() {
  return static_cast<int>(GetCurrentProcessId());
}

// taut.manifest makes the arguments and the names of files UTF-8.
void prepare_standard_streams() {
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(errors, &mode) != 0)
    SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// MinGW's exit() deletes the keys of thread-local storage while oneTBB's workers are ending, and
// can wait for their lock for ever.
int finish_process(int status) {
  std::fflush(nullptr);
  SetConsoleOutputCP(first_code_page);
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
  return status;
}

void leave_own_console() {
  if (std::array<DWORD, 2> users{}; GetConsoleProcessList(users.data(), 2) == 1) FreeConsole();
}

DeferredSignals::DeferredSignals() {
  for (std::size_t i = 0; i < deferred_signals.size(); ++i)
    previous_[i] = std::signal(deferred_signals[i], record_signal);
}

DeferredSignals::~DeferredSignals() {
  for (std::size_t i = 0; i < deferred_signals.size(); ++i)
    std::signal(deferred_signals[i], previous_[i]);
}

int DeferredSignals::pending() const {
  return pending_signal;
}

// The default action would exit with 3, which means a blow-up. The caller's status stands instead.
void raise_by_default(int /*signal*/) {}

// Unlike SearchPath, this leaves out the working folder, which may be anyone's download.
std::filesystem::path find_program(const std::string& name) {
  const char* search = std::getenv("PATH");
  const std::string folders = program_folder().string() + ';' + (search != nullptr ? search : "");
  for (const auto folder : std::views::split(folders, ';')) {
    std::filesystem::path program =
        std::filesystem::path(folder.begin(), folder.end()) / (name + ".exe");
    std::error_code ignored;
    if (program.is_absolute() && is_regular_file(program, ignored)) return program;
  }
  return {};
}

// A program cannot open its standard output by name, so it writes a temporary file.
struct ChildProcess::Handles {
  HANDLE input = nullptr;
  HANDLE process = nullptr;
  std::FILE* output = nullptr;
  std::filesystem::path written =
      system_temporary_folder() / ("taut-" + std::to_string(process_id()) + '-' +
                                   std::to_string(reinterpret_cast<std::uintptr_t>(this)));
};

ChildProcess::ChildProcess() : handles_(std::make_unique<Handles>()) {}

ChildProcess::~ChildProcess() {
  if (handles_->process != nullptr) TerminateProcess(handles_->process, 1);
  wait();
}

std::string ChildProcess::output_name() const {
  return handles_->written.string();
}

std::error_code ChildProcess::start(std::vector<std::string> arguments, std::FILE* output,
                                    std::FILE* errors) {
  std::string line;
  for (const std::string& argument : arguments) line += quoted_argument(argument) + ' ';
  HANDLE reading = nullptr;
  if (CreatePipe(&reading, &handles_->input, nullptr, 1 << 20) == 0) return last_system_error();
  STARTUPINFOA streams{.cb = sizeof(STARTUPINFOA), .dwFlags = STARTF_USESTDHANDLES};
  streams.hStdInput = inheritable(reading);
  streams.hStdOutput = streams.hStdError =
      inheritable(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(errors))));
  // With no console, it does not get the Ctrl-C, which we handle.
  PROCESS_INFORMATION child{};
  const std::error_code error =
      CreateProcessA(find_program(arguments.front()).string().c_str(), line.data(), nullptr,
                     nullptr, TRUE, CREATE_NO_WINDOW, nullptr, nullptr, &streams, &child) != 0
          ? std::error_code()
          : last_system_error();
  for (HANDLE handle : {reading, streams.hStdInput, streams.hStdError, child.hThread})
    CloseHandle(handle);
  handles_->process = child.hProcess;
  handles_->output = output;
  return error;
}

bool ChildProcess::write(std::span<const std::uint8_t> bytes) const {
  DWORD sent = 0;
  return WriteFile(handles_->input, bytes.data(), static_cast<DWORD>(bytes.size()), &sent,
                   nullptr) != 0;
}

bool ChildProcess::wait() {
  if (handles_->input != nullptr) CloseHandle(std::exchange(handles_->input, nullptr));
  if (handles_->process == nullptr) return false;
  WaitForSingleObject(handles_->process, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(handles_->process, &status);
  CloseHandle(std::exchange(handles_->process, nullptr));
  const bool succeeded = status == 0 && append_file(handles_->written, handles_->output);
  std::error_code ignored;
  std::filesystem::remove(handles_->written, ignored);
  return succeeded;
}

}  // namespace taut
