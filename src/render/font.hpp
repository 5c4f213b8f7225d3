#pragma once

#include <cstdint>
#include <string_view>

namespace taut {

enum class Weight : std::uint8_t { regular, bold };

// The Inter typeface as an OpenType file, compiled into the program.
std::string_view font_bytes(Weight weight = Weight::regular);

}  // namespace taut
