#pragma once

#include <string_view>

#include "io/image.hpp"

namespace taut::python {

// A scene with its state, as `taut run --png` draws it. Throws InputError or SystemError.
Image picture_of(std::string_view json, int width, int height);

}  // namespace taut::python
