#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace taut::test {

std::filesystem::path in_checkout(const std::filesystem::path& relative);
std::string text_of(const std::filesystem::path& relative);
std::string all_text_in(const std::filesystem::path& folder);
std::vector<std::string> lines_of(const std::string& text);
std::vector<std::string> words_of(const std::string& text);

// Whatever stands after each `open` and before the next `close`.
std::vector<std::string> all_between(std::string_view text, std::string_view open,
                                     std::string_view close);

// A Markdown file, taken apart.
struct Page {
  struct Block {
    std::string language;
    std::string text;
  };

  explicit Page(const std::filesystem::path& relative);

  std::filesystem::path path;      // from the checkout's root
  std::vector<Block> blocks;       // those in fences
  std::string prose;               // the rest
  std::vector<std::string> spans;  // of the prose, between backquotes
};

// Of the Markdown files in the root and in docs/, from the root.
std::vector<std::string> page_paths();

}  // namespace taut::test
