#include "render/font.hpp"

#include "io/embedded.hpp"

namespace taut {

std::span<const EmbeddedFile> font_files();  // made by the build

std::string_view font_bytes(Weight weight) {
  return find_embedded(font_files(), weight == Weight::bold ? "SemiBold" : "Regular");
}

}  // namespace taut
