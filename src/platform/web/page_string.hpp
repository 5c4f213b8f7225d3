#pragma once

#include <cstdlib>
#include <string>

namespace taut {

// Takes over the result of JavaScript's stringToNewUTF8().
inline std::string take_string(void* allocated) {
  std::string text = static_cast<const char*>(allocated);
  std::free(allocated);
  return text;
}

}  // namespace taut
