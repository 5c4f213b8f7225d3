#include "io/json_survey.hpp"

#include <fmt/core.h>

#include <array>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "io/png.hpp"
#include "io/text.hpp"
#include "io/text_blocks.hpp"

namespace taut {
namespace {

// The parser is quick enough below this, and explains a fault better.
constexpr std::size_t least_surveyed = 1 << 20;

constexpr auto punctuation = [] {
  std::array<bool, 256> table{true};  // the zero byte
  for (const char c : std::string_view("[]{},\"/\n")) table[static_cast<std::uint8_t>(c)] = true;
  return table;
}();

class Surveyor {
 public:
  Surveyor(std::string_view source, std::vector<ListLimit> limits)
      : source_(source), limits_(std::move(limits)), items_(limits_.size()) {}

  void feed(std::string_view piece) {
    for (const char c : piece) {
      if (place_ == Place::outside && !punctuation[static_cast<std::uint8_t>(c)]) continue;
      if (c == '\n') ++line_;
      place_ = after(c);
    }
  }

 private:
  enum class Place : std::uint8_t { outside, text, escape, slash, remark, comment, star };

  Place after(char c) {
    constexpr std::size_t longest_key = 32;
    const bool line_ends = c == '\n' || c == '\r';
    switch (place_) {
      case Place::outside:
        return after_punctuation(c);
      case Place::text:
        if (c == '"' || line_ends) return Place::outside;
        if (key_.size() < longest_key) key_ += c;
        return c == '\\' ? Place::escape : Place::text;
      case Place::escape:
        return Place::text;
      case Place::slash:
        return c == '*' ? Place::comment : Place::remark;
      case Place::remark:
        return line_ends ? Place::outside : Place::remark;
      case Place::star:
        if (c == '/') return Place::outside;
        break;
      case Place::comment:
        break;
    }
    return c == '*' ? Place::star : Place::comment;
  }

  Place after_punctuation(char c) {
    if (c == '\0') refuse("this is not JSON, nor any other text");
    if (c == '/') return Place::slash;
    if (c == '[' || c == '{') open(c == '[');
    if ((c == ']' || c == '}') && depth_ > 0) --depth_;
    if (c == ',' && ++commas_ >= max_json_values) {
      refuse(fmt::format("there are more than the limit of {} values", max_json_values));
    }
    if (c != '\n') key_.clear();
    return c == '"' ? Place::text : Place::outside;
  }

  void open(bool is_list) {
    if (depth_ == max_json_depth) {
      refuse(fmt::format("brackets are nested more than {} deep", max_json_depth));
    }
    if (const std::optional<std::size_t> limit = limit_of_[depth_];
        limit && ++items_[*limit] > limits_[*limit].most) {
      refuse(fmt::format("{}: there are more than the limit of {}", limits_[*limit].key,
                         limits_[*limit].most));
    }
    limit_of_[++depth_].reset();
    for (std::size_t i = 0; is_list && i < limits_.size(); ++i) {
      if (limits_[i].depth + 1 == depth_ && equal_ignoring_case(key_, limits_[i].key)) {
        limit_of_[depth_] = i;
      }
    }
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", source_, line_, cause));
  }

  std::string source_;
  std::vector<ListLimit> limits_;
  std::vector<std::size_t> items_;                                       // for each limit
  std::array<std::optional<std::size_t>, max_json_depth + 1> limit_of_;  // each open bracket
  Place place_ = Place::outside;
  std::string key_;  // the start of the text that came last
  std::size_t depth_ = 0;
  std::size_t commas_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

void survey_json(std::string_view text, std::string_view source, std::vector<ListLimit> limits) {
  if (text.size() < least_surveyed) return;
  Surveyor surveyor(source, std::move(limits));
  const char* encoding = wide_encoding(text);
  encoding == nullptr ? surveyor.feed(text) : surveyor.feed(narrowed(text, encoding));
}

void survey_json_file(const std::filesystem::path& path, std::size_t max_bytes,
                      std::vector<ListLimit> limits) {
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (no_size || size < least_surveyed || size > max_bytes) return;
  Surveyor surveyor(path.string(), std::move(limits));
  TextBlocks file(path);
  std::string_view block = file.next();
  if (is_png(block)) return;
  for (; !block.empty(); block = file.next()) surveyor.feed(block);
}

}  // namespace taut
