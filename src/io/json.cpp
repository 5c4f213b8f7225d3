#include "io/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace taut {
namespace {

constexpr std::size_t npos = std::string::npos;

using Advice = std::pair<std::string_view, std::string_view>;

// By how the parser's message starts.
constexpr std::string_view unclosed_string =
    R"(text in quotes runs past the end of its line; close it with ", or write \n)";
constexpr std::string_view lone_backslash =
    R"(a backslash in text must be doubled, \\; a path may use /)";
constexpr Advice string_advice[] = {
    {"invalid string: control character U+000A", unclosed_string},
    {"invalid string: control character U+000D", unclosed_string},
    {"invalid string: forbidden character after backslash", lone_backslash},
    {"invalid string: '\\u' must be followed", lone_backslash},
    {"invalid string: ill-formed UTF-8",
     "a letter here is in an old code page, and there is no telling which; save the file as "
     "UTF-8"}};

// By how the text starts where the parser stopped.
constexpr std::string_view quotes = R"(keys and text need straight double quotes, ")";
constexpr std::string_view minus = "a minus sign must be a plain -";
constexpr std::string_view not_finite = "NaN and Infinity are not allowed; write a finite number";
constexpr Advice token_advice[] = {
    {"“", quotes},
    {"”", quotes},
    {"„", quotes},
    {"‘", quotes},
    {"'", quotes},
    {"−", minus},
    {"–", minus},
    {"NaN", not_finite},
    {"Infinity", not_finite},
    {"#", "a comment starts with //, not #"},
    {"```", "remove the lines of ``` that Markdown puts around code"},
    {"<<<<<<<", "a merge has left its conflict markers here"},
    {".", "a number needs a digit before its point, and has only one point"}};

struct Normalized {
  bool has_comments = false;
  std::size_t excess_value = npos;  // the offset of the first value past the limit
};

// Rewrites, in place, what can mean only one thing: lone carriage returns, no-break spaces,
// trailing commas, `True` for `true`, and DOS's end-of-file byte. Nothing changes its line, and
// comments are left for the parser to skip. It also counts the values, as it is several times
// faster than the parser: one follows each comma and opening bracket, unless a bracket closes.
Normalized normalize_json(std::string& text) {
  if (text.ends_with('\x1A')) text.pop_back();
  for (std::size_t i = text.find('\r'); i != npos; i = text.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';
  }
  Normalized result;
  std::size_t values = 1;
  std::size_t separator = npos;  // a comma or opening bracket, if no token has followed it
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n') continue;
    if (c == '/') {
      result.has_comments = true;
      i = text[i + 1] == '*' ? std::min(text.find("*/", i + 2), text.size()) + 1
                             : std::min(text.find('\n', i), text.size());
    } else if (c == '\xC2' && text[i + 1] == '\xA0') {
      text[i] = text[i + 1] = ' ';
    } else {
      if (c == ']' || c == '}') {
        if (separator != npos && text[separator] == ',') text[separator] = ' ';
      } else if (separator != npos && ++values > max_json_values) {
        result.excess_value = i;
        break;
      }
      separator = c == ',' || c == '[' || c == '{' ? i : npos;
      if (c == '"') i = json_string_end(text, i) - 1;
      if (c < 'A' || std::isalpha(c) == 0) continue;
      for (const std::string_view word : {"true", "false", "null"}) {
        if (equal_ignoring_case(std::string_view(text).substr(i, word.size()), word))
          std::ranges::copy(word, &text[i]);
      }
    }
  }
  return result;
}

// Advice for a parser that stopped after `consumed` bytes with `message`, or else that message.
std::string_view explain_json_error(std::string_view text, std::size_t consumed,
                                    std::string_view message) {
  if (text.find_first_not_of(" \t\r\n") == npos) return "the file is empty";
  for (const auto& [start, advice] : string_advice) {
    if (message.starts_with(start)) return advice;
  }
  if (message.starts_with("invalid string") || consumed == 0 || consumed > text.size())
    return message;
  const std::size_t at = consumed - 1;
  for (const auto& [start, advice] : token_advice) {
    if (text.substr(at).starts_with(start)) return advice;
  }
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const std::size_t before = text.find_last_not_of("0123456789", at);
  if (before > 0 && before < at && text[before] == ',' && std::isdigit(byte(before - 1)) != 0) {
    return "a number needs a decimal point, not a comma";
  }
  if (std::isalpha(byte(at)) == 0) return message;
  return "a key or text needs double quotes, and a number takes no unit";
}

// How far the parser has read. Lines are counted only when one is asked for.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) {}

  std::size_t consumed = 0;

  [[nodiscard]] std::string_view text() const { return text_; }

  // The line of the last byte read that is not white space.
  int line() {
    for (; counted_ < consumed; ++counted_) {
      const char c = text_[counted_];
      if (c == '\n') ++newlines_;
      if (c != ' ' && c != '\t' && c != '\r' && c != '\n') line_ = newlines_ + 1;
    }
    return line_;
  }

 private:
  std::string_view text_;
  std::size_t counted_ = 0;
  int newlines_ = 0;
  int line_ = 1;
};

// The parser's events carry no position, so it reads through an iterator that moves a Cursor.
struct CursorIterator {
  // NOLINTBEGIN(readability-identifier-naming): the standard library fixes these names.
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char* at;
  Cursor* cursor;

  reference operator*() const { return *at; }
  bool operator==(const CursorIterator& other) const { return at == other.at; }
  CursorIterator& operator++() {
    ++cursor->consumed;
    ++at;
    return *this;
  }
};

// Runs the parser, and reduces its events to the four that Derived handles: scalar(), key(), open()
// and close().
template <typename Derived>
class SaxHandler {
 public:
  SaxHandler(std::string_view text, std::string_view source) : input(text), source_name(source) {}

  void parse() {
    const CursorIterator begin{.at = std::to_address(input.text().begin()), .cursor = &input};
    const CursorIterator end{.at = std::to_address(input.text().end()), .cursor = &input};
    nlohmann::json::sax_parse(begin, end, &self(), nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
  }

  bool null() { return self().scalar(Value()); }
  bool boolean(bool flag) { return self().scalar(flag); }
  bool number_integer(std::int64_t number) { return self().scalar(static_cast<double>(number)); }
  bool number_unsigned(std::uint64_t number) { return self().scalar(static_cast<double>(number)); }
  bool number_float(double number, const std::string& /*text*/) { return self().scalar(number); }
  bool string(std::string& text) { return self().scalar(std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return self().open(true); }
  bool start_array(std::size_t /*size*/) { return self().open(false); }
  bool end_object() { return self().close(); }
  bool end_array() { return self().close(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) {
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    throw error_here(
        fmt::format("not valid JSON: {:.200}", explain_json_error(input.text(), position, cause)));
  }

 protected:
  InputError error_here(std::string_view cause) {
    return InputError(fmt::format("{}:{}: {}", source_name, input.line(), cause));
  }

  Cursor input;
  std::string_view source_name;

 private:
  Derived& self() { return static_cast<Derived&>(*this); }
};

// Counts the parser's events against the limits on depth and on lists, and stores no values.
class LimitChecker : public SaxHandler<LimitChecker> {
 public:
  LimitChecker(std::string_view text, std::string_view source, const std::vector<ListLimit>& limits)
      : SaxHandler(text, source), limits_(limits), items_(limits.size()) {}

  template <typename T>
  bool scalar(const T& /*value*/) {
    key_limit_.reset();
    return true;
  }

  bool key(const std::string& name) {
    for (std::size_t i = 0; i < limits_.size(); ++i) {
      if (limits_[i].depth == depth_ && equal_ignoring_case(name, limits_[i].key)) key_limit_ = i;
    }
    return true;
  }

  bool open(bool is_map) {
    if (depth_ == max_json_depth) {
      throw error_here(fmt::format("brackets are nested more than {} deep", max_json_depth));
    }
    if (const auto i = open_limits_[depth_]; i && ++items_[*i] > limits_[*i].max_items) {
      throw error_here(fmt::format("{}: there are more than the limit of {}", limits_[*i].key,
                                   limits_[*i].max_items));
    }
    open_limits_[++depth_] = is_map ? std::nullopt : key_limit_;
    key_limit_.reset();
    return true;
  }

  bool close() {
    --depth_;
    return true;
  }

 private:
  const std::vector<ListLimit>& limits_;
  std::vector<std::size_t> items_;        // the count for each limit
  std::optional<std::size_t> key_limit_;  // the limit that applies to the next value
  std::array<std::optional<std::size_t>, max_json_depth + 1> open_limits_;  // and to each open list
  std::size_t depth_ = 0;
};

// Builds a Value from the parser's events.
class ValueBuilder : public SaxHandler<ValueBuilder> {
 public:
  using SaxHandler::SaxHandler;

  Value result;

  bool scalar(Value value) { return add(std::move(value), input.line()); }

  bool key(std::string& name) {
    if (const auto [first, is_new] = open_.back().keys.emplace(name, input.line()); !is_new) {
      throw error_here(fmt::format("the key {} is given twice, first on line {}; keep one",
                                   json_string(name), first->second));
    }
    open_.back().map.emplace_back(std::move(name), Value());
    return true;
  }

  bool open(bool is_map) {
    open_.push_back({.is_map = is_map, .line = input.line()});
    return true;
  }

  bool close() {
    Container done = std::move(open_.back());
    open_.pop_back();
    return add(done.is_map ? Value(std::move(done.map)) : Value(std::move(done.list)), done.line);
  }

 private:
  struct Container {
    bool is_map = false;
    int line = 0;
    Value::List list;
    Value::Map map;
    std::map<std::string, int> keys;  // and their lines
  };

  bool add(Value value, int line) {
    value = std::move(value).at_line(source_name.empty() ? 0 : line);
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().is_map) {
      open_.back().map.back().second = std::move(value);
    } else {
      open_.back().list.push_back(std::move(value));
    }
    return true;
  }

  std::vector<Container> open_;
};

constexpr std::size_t page_width = 100;

void append_number(std::string& out, double number) {
  if (!std::isfinite(number)) {
    out += "null";
  } else if (number == 0 && std::signbit(number)) {
    out += "-0.0";  // "-0" would be read as an integer, and lose its sign
  } else {
    fmt::format_to(std::back_inserter(out), "{}", number);
  }
}

// Stops once `out` is longer than `limit`.
void append_one_line(std::string& out, const Value& value, std::size_t limit = std::string::npos) {
  const char* separator = "";
  if (value.is_list()) {
    out += '[';
    for (const Value& item : value.list()) {
      if (out.size() > limit) return;
      out += std::exchange(separator, ", ");
      append_one_line(out, item, limit);
    }
    out += ']';
  } else if (value.is_map()) {
    out += '{';
    for (const auto& [key, item] : value.map()) {
      if (out.size() > limit) return;
      out += std::exchange(separator, ", ") + json_string(key) + ": ";
      append_one_line(out, item, limit);
    }
    out += '}';
  } else if (value.is_string()) {
    out += json_string(value.string());
  } else if (value.is_number()) {
    append_number(out, value.number());
  } else if (value.is_bool()) {
    out += value.boolean() ? "true" : "false";
  } else {
    out += "null";
  }
}

class PrettyPrinter {
 public:
  std::string out;

  void write(const Value& value, std::size_t depth) {
    const bool breakable = value.is_list() || value.is_map();
    if (!breakable) {
      append_one_line(out, value);
    } else if (depth == 0 || !write_if_it_fits(value)) {
      value.is_list() ? write_list(value.list(), depth) : write_map(value.map(), depth);
    }
  }

 private:
  bool write_if_it_fits(const Value& value) {
    const std::size_t start = out.size();
    const std::size_t limit = line_start_ + page_width - 1;
    append_one_line(out, value, limit);
    if (out.size() <= limit) return true;
    out.resize(start);
    return false;
  }

  void new_line(std::size_t depth) {
    out += '\n';
    line_start_ = out.size();
    out.append(2 * depth, ' ');
  }

  void write_list(const Value::List& list, std::size_t depth) {
    const bool fill_lines = std::ranges::all_of(list, &Value::is_number);
    out += '[';
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (i > 0) out += ',';
      if (i > 0 && fill_lines) {
        out += ' ';
        if (write_if_it_fits(list[i])) continue;
        out.pop_back();
      }
      new_line(depth + 1);
      write(list[i], depth + 1);
    }
    new_line(depth);
    out += ']';
  }

  void write_map(const Value::Map& map, std::size_t depth) {
    out += '{';
    const char* separator = "";
    for (const auto& [key, item] : map) {
      out += std::exchange(separator, ",");
      new_line(depth + 1);
      out += json_string(key) + ": ";
      write(item, depth + 1);
    }
    new_line(depth);
    out += '}';
  }

  std::size_t line_start_ = 0;
};

}  // namespace

std::size_t json_string_end(std::string_view text, std::size_t start) {
  for (std::size_t end = text.find('"', start + 1); end != npos; end = text.find('"', end + 1)) {
    const std::size_t backslashes = end - 1 - text.find_last_not_of('\\', end - 1);
    if (backslashes % 2 == 0) return end + 1;
  }
  return text.size();
}

bool has_comments(std::string_view bytes) {
  std::string text = decode_text(std::string(bytes), "the file", "JSON");
  return normalize_json(text).has_comments;
}

Value parse_json(std::string_view text, std::string_view source) {
  return parse_json(std::string(text), source, {});
}

Value parse_json(std::string bytes, std::string_view source, const std::vector<ListLimit>& limits) {
  std::string text = decode_text(std::move(bytes), source, "JSON");
  if (const std::size_t at = normalize_json(text).excess_value; at != npos) {
    throw InputError(fmt::format("{}:{}: there are more than the limit of {} values", source,
                                 1 + std::ranges::count(std::string_view(text).substr(0, at), '\n'),
                                 max_json_values));
  }
  // Values take up to 16 times the memory of their text, so the limits are checked first.
  LimitChecker(text, source, limits).parse();
  ValueBuilder builder(text, source);
  builder.parse();
  return builder.result;
}

Value parse_json_or_word(std::string_view text) {
  if (const auto number = parse_number(text)) return *number;
  try {
    return parse_json(text, "");
  } catch (const InputError&) {
    return std::string(text);
  }
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string to_json(const Value& value) {
  std::string out;
  append_one_line(out, value);
  return out;
}

std::string to_pretty_json(const Value& value) {
  PrettyPrinter writer;
  writer.write(value, 0);
  writer.out += '\n';
  return std::move(writer.out);
}

}  // namespace taut
