#pragma once

#include <string>
#include <string_view>

#include "io/errors.hpp"
#include "io/value.hpp"

namespace taut {

// Bad input found deep inside a scene. Each caller on the way out adds what it knows of the place,
// until the message reads `file:line: object.key: cause`.
class Fault : public InputError {
 public:
  Fault(std::string key, const Value& culprit, std::string cause);

  // The same fault, seen from the group or object that holds its key. `line` is that holder's.
  [[nodiscard]] Fault inside(std::string_view holder, int line = 0) const;

  [[nodiscard]] InputError in_file(std::string_view source) const;

 private:
  Fault(int line, std::string key, std::string cause);

  std::string key_;
  int line_;
  std::string cause_;
};

}  // namespace taut
