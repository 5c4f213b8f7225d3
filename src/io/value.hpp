#pragma once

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
  Value(std::string string);
  Value(List list);
  Value(Map map);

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
  [[nodiscard]] const List& list() const;
  [[nodiscard]] const Map& map() const;

  // A map's member; null if there is none.
  [[nodiscard]] const Value& member(std::string_view key) const;

  // This map with one member set, or removed if `value` is null.
  [[nodiscard]] Value with(std::string_view key, const Value& value) const;

  // From 1; 0 for a value that came from no file.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] Value at_line(int line) &&;

  // Compares contents, not lines.
  bool operator==(const Value& other) const;

 private:
  template <typename T>
  using Shared = std::shared_ptr<const T>;

  std::variant<std::monostate, bool, double, Shared<std::string>, Shared<List>, Shared<Map>> data_;
  int line_ = 0;
};

}  // namespace taut
