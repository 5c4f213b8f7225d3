#pragma once

#include <cstdlib>

namespace taut::test {

// The program under test: the one that was built, unless TAUT_PROGRAM names another.
inline const char* program_path() {
  const char* given = std::getenv("TAUT_PROGRAM");
  return given != nullptr ? given : TAUT_PROGRAM;
}

}  // namespace taut::test
