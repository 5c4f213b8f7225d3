#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// The text of OBJ, MTL and STL files: a keyword and its arguments on each line.
namespace taut {

inline constexpr std::string_view blank_characters = " \t\f\v";

// Like decode_text(), but it allows the zero bytes and DOS's end-of-file byte that some exporters
// leave at the end.
std::string decode_model_text(std::string bytes, std::string_view source, std::string_view format);

std::string_view trim_blanks(std::string_view text);

// Removes the first word from the text, and returns it.
std::string_view next_word(std::string_view& text);

// Cuts off a comment. Microsoft's C library prints NaN and infinity as 1.#QNAN and 1.#INF, whose
// # starts none.
std::string_view numbers_before_comment(std::string_view text);

// Cuts off a comment, whose # starts a word and has no digit after it: 3ds Max has names such as
// "Material #25".
std::string_view name_before_comment(std::string_view text);

// The place in a text file that a reader has reached.
struct TextPlace {
  std::string_view source;
  int line = 0;

  // Throws the InputError "SOURCE:LINE: CAUSE".
  [[noreturn]] void refuse(std::string_view cause) const;

  // Refuses a word that is not a finite number.
  [[nodiscard]] double number(std::string_view word) const;

  // The same, but NaN for any way in which C libraries print NaN or infinity.
  [[nodiscard]] double number_or_nan(std::string_view word) const;
};

// Calls visit(keyword, rest, line) for each statement. A line that ends in a backslash continues on
// the next. A comment after a statement is left in `rest`.
template <typename Visit>
void for_each_statement(std::string_view text, const Visit& visit) {
  std::string joined;
  for (int number = 1; !text.empty(); ++number) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; });
    std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (const auto code = numbers_before_comment(line); code.ends_with('\\') && !text.empty()) {
      joined.append(code.substr(0, code.size() - 1)).push_back(' ');
      continue;
    }
    if (!joined.empty()) line = joined.append(line);
    const std::string_view keyword = next_word(line);
    if (!keyword.empty() && !keyword.starts_with('#')) visit(keyword, line, number);
    joined.clear();
  }
}

}  // namespace taut
