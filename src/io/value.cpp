#include "io/value.hpp"

#include <algorithm>

namespace taut {

Value::Value(std::string string) : data_(std::make_shared<const std::string>(std::move(string))) {}
Value::Value(List list) : data_(std::make_shared<const List>(std::move(list))) {}
Value::Value(Map map) : data_(std::make_shared<const Map>(std::move(map))) {}

const Value::List& Value::list() const {
  static const List empty;
  return is_null() ? empty : *std::get<Shared<List>>(data_);
}

const Value::Map& Value::map() const {
  static const Map empty;
  return is_null() ? empty : *std::get<Shared<Map>>(data_);
}

const Value& Value::member(std::string_view key) const {
  static const Value null;
  const Map& members = map();
  const auto found = std::ranges::find(members, key, &Member::first);
  return found == members.end() ? null : found->second;
}

Value Value::with(std::string_view key, const Value& value) const {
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

Value Value::at_line(int line) && {
  line_ = line;
  return std::move(*this);
}

bool Value::operator==(const Value& other) const {
  if (data_ == other.data_) return true;
  if (data_.index() != other.data_.index()) return false;
  if (is_string()) return string() == other.string();
  if (is_list()) return list() == other.list();
  return is_map() && map() == other.map();
}

}  // namespace taut
