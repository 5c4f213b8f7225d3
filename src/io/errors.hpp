#pragma once

#include <stdexcept>

namespace taut {

// The user asked for something impossible. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The machine could not do something reasonable: write a file, open a window.
class SystemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace taut
