#include "io/mesh/model.hpp"

#include <fmt/core.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace taut {

Model read_model(std::string bytes, const std::string& source, const ReadBeside& read) {
  if (bytes.starts_with("glTF")) return mend(parse_gltf(std::move(bytes), source, read), source);
  bytes = decode_text(std::move(bytes));
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{}: this is neither an OBJ nor a glTF file: it has zero bytes in it", source));
  }
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  if (first == std::string::npos)
    throw InputError(fmt::format("{}: the file is empty, so it has no faces", source));
  const bool json = std::string_view("{/`").find(bytes[first]) != std::string_view::npos;
  return mend((json ? parse_gltf : parse_obj)(std::move(bytes), source, read), source);
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace taut
