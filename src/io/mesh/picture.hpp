#pragma once

#include <string>
#include <string_view>

#include "io/png.hpp"

namespace taut {

inline constexpr int max_texture_side = 8192;  // pixels

// From its first bytes alone, refuses a picture of another kind or of too many pixels.
void check_picture(std::string_view bytes, const std::string& source);

// From the bytes of a PNG or a JPEG. Throws InputError, with a message that starts with `source`.
Image decode_picture(std::string_view bytes, const std::string& source);

}  // namespace taut
