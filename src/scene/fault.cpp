#include "scene/fault.hpp"

#include <fmt/core.h>

namespace taut {

Fault::Fault(std::string key, const Value& culprit, std::string cause)
    : Fault(culprit.line(), std::move(key), std::move(cause)) {}

Fault::Fault(int line, std::string key, std::string cause)
    : InputError(key.empty() ? cause : fmt::format("{}: {}", key, cause)),
      key_(std::move(key)),
      line_(line),
      cause_(std::move(cause)) {}

Fault Fault::inside(std::string_view holder, int line) const {
  return {line_ > 0 ? line_ : line,
          key_.empty() ? std::string(holder) : fmt::format("{}.{}", holder, key_), cause_};
}

InputError Fault::in_file(std::string_view source) const {
  if (line_ > 0) return InputError(fmt::format("{}:{}: {}", source, line_, what()));
  return InputError(fmt::format("{}: {}", source, what()));
}

}  // namespace taut
