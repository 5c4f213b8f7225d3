#include "io/json_slips.hpp"

#include <algorithm>
#include <cctype>

#include "io/text.hpp"

namespace taut {
namespace {

constexpr std::size_t none = std::string::npos;
constexpr std::string_view spaces = " \t\r\n";

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// Where the string or comment that starts at `start` ends, or else the next byte.
std::size_t next_token(std::string_view text, std::size_t start) {
  const std::string_view rest = text.substr(start);
  if (rest.starts_with("//")) return std::min(text.find('\n', start), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", start + 2), text.size() - 2) + 2;
  if (!rest.starts_with('"')) return start + 1;
  std::size_t end = start + 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

// Between strings and comments: no-break spaces from a web page, and `True` from Python.
void mend_word(std::string& text, std::size_t at) {
  const std::string_view rest = std::string_view(text).substr(at);
  if (rest.starts_with("\xC2\xA0")) std::fill_n(&text[at], 2, ' ');
  for (const std::string_view word : {"true", "false", "null"}) {
    if (equal_ignoring_case(rest.substr(0, word.size()), word)) std::ranges::copy(word, &text[at]);
  }
}

// The parser stopped at `at`, inside a string.
std::string_view slip_in_string(std::string_view text, std::size_t at) {
  if (text[at] == '\n' || text[at] == '\r') {
    return R"(text in quotes runs past the end of its line; close it with ", or write \n)";
  }
  if (static_cast<unsigned char>(text[at]) > 127 ||
      static_cast<unsigned char>(text[at - 1]) > 127) {
    return text[at] == '"' && static_cast<unsigned char>(text[at - 1]) < 0xC0
               ? ""
               : "a letter here is in an old code page, and there is no telling which; save the "
                 "file as UTF-8";
  }
  if (text[at - 1] == '\\') return R"(a backslash in text must be doubled, \\; a path may use /)";
  return "";
}

}  // namespace

std::string mended_json(std::string_view bytes) {
  std::string text = decode_text(std::string(bytes));
  if (text.ends_with('\x1A')) text.pop_back();  // the end of a file, to DOS
  for (std::size_t i = text.find('\r'); i != none; i = text.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';
  }
  std::size_t comma = none;  // the last, if nothing has followed it
  for (std::size_t i = 0; i < text.size(); i = next_token(text, i)) {
    if (static_cast<unsigned char>(text[i]) >= 'A') mend_word(text, i);
    const char c = text[i];
    if ((c == ']' || c == '}') && comma != none) text[comma] = ' ';
    if (spaces.find(c) == none && c != '/') comma = c == ',' ? i : none;
  }
  return text;
}

bool has_comments(std::string_view text) {
  const std::string clean = mended_json(text);
  for (std::size_t i = 0; i < clean.size(); i = next_token(clean, i)) {
    if (clean[i] == '/') return true;
  }
  return false;
}

std::string_view likely_slip(std::string_view text, std::size_t consumed) {
  if (text.find_first_not_of(spaces) == none) return "the file is empty";
  if (consumed == 0 || consumed > text.size()) return "";
  const std::size_t at = consumed - 1;
  std::size_t token = 0;
  while (next_token(text, token) <= at) token = next_token(text, token);
  if (text[token] == '"') return token < at ? slip_in_string(text, at) : "";

  const std::string_view rest = text.substr(at);
  if (std::ranges::any_of(std::initializer_list<std::string_view>{"“", "”", "„", "‘", "'"},
                          [&](std::string_view quote) { return rest.starts_with(quote); })) {
    return R"(keys and text need straight double quotes, ")";
  }
  if (rest.starts_with("−") || rest.starts_with("–")) return "a minus sign must be a plain -";
  if (rest.starts_with('#')) return "a comment starts with //, not #";
  if (rest.starts_with("```")) return "remove the lines of ``` that Markdown puts around code";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
    return "NaN and Infinity are not allowed; write a finite number";
  if (rest.starts_with("<<<<<<<")) return "a merge has left its conflict markers here";
  const std::size_t before = text.find_last_not_of("0123456789", at);
  if (before != none && before > 0 && before < at && text[before] == ',' &&
      is_digit(text[before - 1])) {
    return "a number needs a decimal point, not a comma";
  }
  if (rest.starts_with('.'))
    return "a number needs a digit before its point, and has only one point";
  if (std::isalpha(static_cast<unsigned char>(rest.front())) != 0) {
    return "a key or text needs double quotes, and a number takes no unit";
  }
  return "";
}

}  // namespace taut
