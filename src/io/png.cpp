#include "io/png.hpp"

#include <fmt/core.h>
#include <stb_image_write.h>

#include "io/errors.hpp"

namespace taut {

std::string encode_png(const Image& image) {
  constexpr int channels = 4;
  const auto append = [](void* file, void* bytes, int count) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes),
                                            static_cast<std::size_t>(count));
  };
  std::string file;
  if (stbi_write_png_to_func(append, &file, image.width, image.height, channels, image.rgba.data(),
                             image.width * channels) == 0) {
    throw SystemError(
        fmt::format("not enough memory for a picture of {}x{}", image.width, image.height));
  }
  return file;
}

}  // namespace taut
