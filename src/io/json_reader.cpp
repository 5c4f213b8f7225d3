#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "io/json_slips.hpp"
#include "io/text.hpp"

namespace taut {
namespace {

bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

struct LineCount {
  int seen = 1;
  int of_last_token = 1;
};

// Feeds text to the parser, and counts the lines that it has consumed.
struct CountingIterator {
  // NOLINTBEGIN(readability-identifier-naming): the standard library fixes these names.
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char* at;
  LineCount* lines;

  reference operator*() const { return *at; }
  bool operator==(const CountingIterator& other) const { return at == other.at; }
  CountingIterator& operator++() {
    if (*at == '\n') ++lines->seen;
    if (!is_space(*at)) lines->of_last_token = lines->seen;
    ++at;
    return *this;
  }
};

// Builds a Value from the parser's events.
class ValueBuilder {
 public:
  ValueBuilder(std::string_view text, std::string_view source, const LineCount* lines)
      : text_(text), source_(source), lines_(lines) {}

  Value result;

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t number) { return add(static_cast<double>(number)); }
  bool number_unsigned(std::uint64_t number) { return add(static_cast<double>(number)); }
  bool number_float(double number, const std::string& /*text*/) { return add(number); }
  bool string(std::string& text) { return add(std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(true); }
  bool start_array(std::size_t /*size*/) { return open(false); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& key) {
    if (const auto [first, is_new] = open_.back().keys.emplace(key, lines_->of_last_token);
        !is_new) {
      fail(fmt::format("the key {} is given twice, first on line {}; keep one", json_string(key),
                       first->second));
    }
    open_.back().map.emplace_back(std::move(key), Value());
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) {
    if (const std::string_view slip = likely_slip(text_, position); !slip.empty()) {
      fail(fmt::format("not valid JSON: {}", slip));
    }
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    fail(fmt::format("not valid JSON: {:.200}", cause));
  }

 private:
  struct Container {
    bool is_map = false;
    int line = 0;
    Value::List list;
    Value::Map map;
    std::map<std::string, int> keys;  // and their lines
  };

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", source_, lines_->of_last_token, cause));
  }

  bool open(bool is_map) {
    if (open_.size() == max_json_depth) {
      fail(fmt::format("brackets are nested more than {} deep", max_json_depth));
    }
    open_.push_back({.is_map = is_map, .line = lines_->of_last_token});
    return true;
  }

  bool close() {
    Container done = std::move(open_.back());
    open_.pop_back();
    return add(done.is_map ? Value(std::move(done.map)) : Value(std::move(done.list)), done.line);
  }

  bool add(Value value) { return add(std::move(value), lines_->of_last_token); }

  bool add(Value value, int line) {
    value.set_line(source_.empty() ? 0 : line);
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().is_map) {
      open_.back().map.back().second = std::move(value);
    } else {
      open_.back().list.push_back(std::move(value));
    }
    return true;
  }

  std::string_view text_;
  std::string_view source_;
  const LineCount* lines_;
  std::vector<Container> open_;
};

}  // namespace

Value parse_json(std::string_view text, std::string_view source) {
  const std::string clean = mended_json(text);
  LineCount lines;
  ValueBuilder builder(clean, source, &lines);
  const CountingIterator begin{.at = clean.data(), .lines = &lines};
  const CountingIterator end{.at = clean.data() + clean.size(), .lines = &lines};
  nlohmann::json::sax_parse(begin, end, &builder, nlohmann::json::input_format_t::json,
                            /*strict=*/true, /*ignore_comments=*/true);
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

}  // namespace taut
