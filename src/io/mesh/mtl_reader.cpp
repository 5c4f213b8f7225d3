// Wavefront MTL: `newmtl NAME` starts a material, and `map_Kd OPTIONS FILE` gives its texture.
#include "io/mesh/mtl_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/mesh/named_files.hpp"
#include "io/mesh/statements.hpp"
#include "io/text.hpp"

namespace taut {
namespace {

// Removes a name in quotes from the start of the text, if there is one, and returns it.
std::optional<std::string_view> next_quoted(std::string_view& text) {
  if (text.find_first_of("\"'") != 0) return std::nullopt;
  const std::size_t end = text.find(text.front(), 1);
  if (end == text.npos) return std::nullopt;
  const std::string_view name = text.substr(1, end - 1);
  text = trim_blanks(text.substr(end + 1));
  return name;
}

std::string loose_name(std::string_view text) {
  std::string name(next_quoted(text).value_or(name_before_comment(text)));
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

// The offset of a path's last part, with either kind of slash.
std::size_t file_name_start(std::string_view path) {
  return path.find_last_of("/\\") + 1;
}

struct MapOption {
  std::string_view name;
  int numbers = 0;  // it takes up to this many; with 0, it takes one word
};
constexpr auto map_options = std::to_array<MapOption>({{"-o", 3},
                                                       {"-s", 3},
                                                       {"-t", 3},
                                                       {"-mm", 2},
                                                       {"-bm", 1},
                                                       {"-boost", 1},
                                                       {"-texres", 1},
                                                       {"-blendu"},
                                                       {"-blendv"},
                                                       {"-cc"},
                                                       {"-clamp"},
                                                       {"-imfchan"},
                                                       {"-type"},
                                                       {"-colorspace"}});

// Removes an option and its arguments from the start of the text. Returns whether there was one.
bool next_option(std::string_view& text, MtlMap& map) {
  std::string_view rest = text;
  const std::string_view word = next_word(rest);
  const auto is_word = [&](std::string_view name) { return equal_ignoring_case(word, name); };
  const auto option = std::ranges::find_if(map_options, is_word, &MapOption::name);
  if (option == map_options.end()) return false;
  text = rest;
  if (option->numbers == 0) {
    const std::string_view value = next_word(text);
    if (is_word("-clamp")) map.clamp = equal_ignoring_case(value, "on");
  }
  for (int i = 0; i < option->numbers; ++i) {
    const std::optional<double> number = parse_number(next_word(rest));
    if (!number) break;
    text = rest;
    if (i < 2 && is_word("-o")) map.offset[i] = *number;
    if (i < 2 && is_word("-s")) map.scale[i] = *number;
  }
  return true;
}

// The file's name is what the options leave, spaces and all. Some exporters put options after it.
MtlMap parse_map(std::string_view text) {
  MtlMap map;
  while (next_option(text, map)) continue;
  const std::string_view start = text;
  const std::optional<std::string_view> quoted = next_quoted(text);
  std::size_t length = 0;
  while (!text.empty() && !next_option(text, map)) {
    const std::string_view word = next_word(text);
    length = static_cast<std::size_t>(word.end() - start.begin());
  }
  while (next_option(text, map)) continue;
  map.file = quoted.value_or(start.substr(0, length));
  return map;
}

}  // namespace

std::string MtlMap::load(const FileLoader& read) const {
  const std::string name(name_before_comment(file));
  const std::string path = name.starts_with('/') ? name : folder + name;
  return read_first_of(read, {path, folder + file, folder + name.substr(file_name_start(name))});
}

std::vector<std::string> mtl_file_names(std::string_view text) {
  std::vector<std::string> names;
  while (!text.empty() && (names.empty() || !text.starts_with('#'))) {
    if (const auto quoted = next_quoted(text)) {
      names.emplace_back(*quoted);
      continue;
    }
    const std::string_view start = text;
    std::string_view word;
    const auto ends_name = [&] {
      return word.size() >= 4 && equal_ignoring_case(word.substr(word.size() - 4), ".mtl");
    };
    do word = next_word(text);
    while (!text.empty() && !ends_name());
    const std::string_view name(start.begin(), word.end());
    names.emplace_back(ends_name() ? name : name_before_comment(name));
  }
  return names;
}

void MtlLibrary::load(const std::string& file, const FileLoader& read) {
  MtlMaterial* material = nullptr;
  const auto visit = [&](std::string_view keyword, std::string_view rest, int /*line*/) {
    const auto is = [&](std::string_view word) { return equal_ignoring_case(keyword, word); };
    if (is("newmtl")) {
      material = &materials_[std::string(rest)];
      exact_names_.try_emplace(loose_name(rest), rest);
    }
    if (material == nullptr) return;
    const bool is_map = equal_ignoring_case(keyword.substr(0, 4), "map_") || is("bump") ||
                        is("norm") || is("disp") || is("decal") || is("refl");
    if (!is_map) return;
    MtlMap map = parse_map(rest);
    if (map.file.empty() || map.file == ".") return;  // as exporters write an empty slot
    map.folder = file.substr(0, file_name_start(file));
    if (!is("map_Kd")) material->other_maps.emplace(keyword.substr(0, 40));
    if (is("map_Kd") && !material->colour) material->colour = std::move(map);
  };
  for_each_statement(decode_model_text(read_first_of(read, {file}), file, "an MTL file"), visit);
}

const MtlMaterial* MtlLibrary::find(const std::string& name) const {
  if (const auto exact = materials_.find(name); exact != materials_.end()) return &exact->second;
  const auto loose = exact_names_.find(loose_name(name));
  return loose == exact_names_.end() ? nullptr : &materials_.at(loose->second);
}

}  // namespace taut
