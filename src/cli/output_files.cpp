#include "cli/output_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "render/renderer.hpp"

namespace taut {
namespace {

// Other programs choose how to read a file by these. Any other extension, such as .txt or .tmp,
// promises nothing, and suits every flag.
constexpr std::array telling_extensions{
    ".png", ".svg",  ".gif", ".jpg", ".jpeg", ".webp", ".bmp",  ".tif",   ".tiff",
    ".pdf", ".eps",  ".mp4", ".mov", ".mkv",  ".webm", ".avi",  ".glb",   ".gltf",
    ".obj", ".stl",  ".ply", ".fbx", ".csv",  ".tsv",  ".json", ".jsonc", ".jsonl",
    ".xls", ".xlsx", ".ods", ".md",  ".html", ".htm",  ".docx", ".zip",   ".gz"};

void check_extension(const OutputFile& file) {
  const auto named = [&](std::string_view extension) {
    return has_extension(file.name, extension);
  };
  if (std::ranges::none_of(telling_extensions, named) ||
      std::ranges::any_of(file.format.extensions, named)) {
    return;
  }
  const std::filesystem::path better =
      std::filesystem::path(file.name).replace_extension(file.format.extensions.front());
  throw InputError(fmt::format("{}: {} writes {}; give it a name such as {}", file.name, file.flag,
                               file.format.name, better.string()));
}

}  // namespace

bool check_output_files(std::initializer_list<OutputFile> files, const std::string& scene) {
  std::map<std::filesystem::path, std::string_view> claimed;
  const auto claim = [&](std::string_view claimant, const std::string& name) {
    std::error_code error;
    const auto path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(name, error), error);
    if (error || std::filesystem::is_other(path, error)) return;
    const auto [earlier, is_new] = claimed.emplace(path, claimant);
    if (is_new || (claimant == "--save" && earlier->second == "the scene")) return;
    throw InputError(fmt::format("{}: {} would overwrite {}", name, claimant, earlier->second));
  };
  std::error_code ignored;
  if (std::filesystem::exists(scene, ignored)) claim("the scene", scene);

  std::string_view printed;  // the flag that takes standard output
  for (const OutputFile& file : files) {
    if (file.name.empty()) continue;
    if (file.name != standard_output) {
      claim(file.flag, file.name);
      check_extension(file);
    } else if (!file.format.is_text) {
      throw InputError(fmt::format("{} -: only text goes to standard output, and this writes {}",
                                   file.flag, file.format.name));
    } else if (!printed.empty()) {
      throw InputError(
          fmt::format("{} and {} cannot both go to standard output", printed, file.flag));
    } else {
      printed = file.flag;
    }
  }
  return !printed.empty();
}

bool has_extension(const std::string& name, std::string_view extension) {
  return !extension.empty() &&
         equal_ignoring_case(std::filesystem::path(name).extension().string(), extension);
}

CsvStyle style_for_file(CsvStyle style, const std::string& name) {
  style.tabs = has_extension(name, ".tsv");
  return style;
}

Size parse_size(std::string_view text) {
  const auto side = [&](std::string_view word) {
    const double pixels = parse_number(word).value_or(0);
    if (pixels < 1 || pixels > max_picture_side || pixels != std::floor(pixels)) {
      throw InputError(fmt::format(R"(--size: must be WIDTHxHEIGHT, each from 1 to {}, not "{}")",
                                   max_picture_side, text));
    }
    return static_cast<int>(pixels);
  };
  const std::size_t cross = text.find_first_of("xX");
  return {side(text.substr(0, cross)), side(cross == text.npos ? "" : text.substr(cross + 1))};
}

}  // namespace taut
