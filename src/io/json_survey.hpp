#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace taut {

inline constexpr std::size_t max_json_values = 100'000'000;

// All the lists under one key, whose items are lists or maps, may have so many items between them.
struct ListLimit {
  std::string_view key;
  std::size_t depth = 1;  // how many brackets are open around the key
  std::size_t most = 0;
};

// Parsed JSON takes ten times the memory of its text. These only count brackets and commas, so
// they refuse what is past a limit many times sooner, and hold none of it. They throw InputError,
// and leave all other faults and all small texts to the parser.
void survey_json(std::string_view text, std::string_view source, std::vector<ListLimit> limits);
void survey_json_file(const std::filesystem::path& path, std::size_t max_bytes,
                      std::vector<ListLimit> limits);

}  // namespace taut
