// A page has no signals, and can start no program.
#include "platform/process.hpp"

#include <cstdlib>

namespace taut {

int process_id() {
  return 0;
}

void prepare_standard_streams() {}

int finish_process(int status) {
  return status;
}

void leave_own_console() {}

DeferredSignals::DeferredSignals() = default;

DeferredSignals::~DeferredSignals() {
  static_cast<void>(previous_);
}

int DeferredSignals::pending() const {
  return 0;
}

void raise_by_default(int /*signal*/) {
  std::abort();
}

std::filesystem::path find_program(const std::string& /*name*/) {
  return {};
}

struct ChildProcess::Handles {};

ChildProcess::ChildProcess() = default;

ChildProcess::~ChildProcess() = default;

std::string ChildProcess::output_name() const {
  return {};
}

std::error_code ChildProcess::start(std::vector<std::string> /*arguments*/, std::FILE* /*output*/,
                                    std::FILE* /*errors*/) {
  return std::make_error_code(std::errc::function_not_supported);
}

bool ChildProcess::write(std::span<const std::uint8_t> /*bytes*/) const {
  return false;
}

bool ChildProcess::wait() {
  return false;
}

}  // namespace taut
