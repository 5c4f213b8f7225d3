#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace taut {

// A JSON value, with the line that it was read from. It is immutable, so copies share their data.
class Value {
 public:
  using List = std::vector<Value>;
  using Member = std::pair<std::string, Value>;
  using Map = std::vector<Member>;  // in the order written

  Value() = default;
  Value(bool boolean) : data_(boolean) {}
  Value(double number) : data_(number) {}
  Value(int number) : data_(static_cast<double>(number)) {}
  Value(const char* string) : Value(std::string(string)) {}
  Value(std::string string) : data_(std::make_shared<const std::string>(std::move(string))) {}
  Value(List list) : data_(std::make_shared<const List>(std::move(list))) {}
  Value(Map map) : data_(std::make_shared<const Map>(std::move(map))) {}

  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(data_); }
  [[nodiscard]] bool is_bool() const { return std::holds_alternative<bool>(data_); }
  [[nodiscard]] bool is_number() const { return std::holds_alternative<double>(data_); }
  [[nodiscard]] bool is_string() const {
    return std::holds_alternative<Shared<std::string>>(data_);
  }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<Shared<List>>(data_); }
  [[nodiscard]] bool is_map() const { return std::holds_alternative<Shared<Map>>(data_); }

  // Each needs a value of that kind, except that null counts as an empty list or map.
  [[nodiscard]] bool boolean() const { return std::get<bool>(data_); }
  [[nodiscard]] double number() const { return std::get<double>(data_); }
  [[nodiscard]] const std::string& string() const { return *std::get<Shared<std::string>>(data_); }
  [[nodiscard]] const List& list() const {
    static const List empty;
    return is_null() ? empty : *std::get<Shared<List>>(data_);
  }
  [[nodiscard]] const Map& map() const {
    static const Map empty;
    return is_null() ? empty : *std::get<Shared<Map>>(data_);
  }

  // A map's member; null if there is none.
  [[nodiscard]] const Value& member(std::string_view key) const {
    static const Value null;
    const Map& members = map();
    const auto found = std::ranges::find(members, key, &Member::first);
    return found == members.end() ? null : found->second;
  }

  // This map with one member set, or removed if `value` is null.
  [[nodiscard]] Value with(std::string_view key, const Value& value) const {
    Map members = map();
    const auto found = std::ranges::find(members, key, &Member::first);
    if (found == members.end()) {
      if (!value.is_null()) members.emplace_back(key, value);
    } else if (value.is_null()) {
      members.erase(found);
    } else {
      found->second = value;
    }
    return Value(std::move(members)).at_line(line_);
  }

  // From 1; 0 for a value that came from no file.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] Value at_line(int line) && {
    line_ = line;
    return std::move(*this);
  }

  // Compares contents, not lines.
  bool operator==(const Value& other) const {
    if (data_ == other.data_) return true;
    if (data_.index() != other.data_.index()) return false;
    if (is_string()) return string() == other.string();
    if (is_list()) return list() == other.list();
    return is_map() && map() == other.map();
  }

 private:
  template <typename T>
  using Shared = std::shared_ptr<const T>;

  std::variant<std::monostate, bool, double, Shared<std::string>, Shared<List>, Shared<Map>> data_;
  int line_ = 0;
};

}  // namespace taut
