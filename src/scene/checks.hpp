#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "io/errors.hpp"
#include "scene/setting.hpp"

namespace taut {

// An input error at a key of a scene. Each caller that it passes through adds its part of the
// location, until the message reads `file:line: object.key: cause`.
class SceneError : public InputError {
 public:
  SceneError(std::string key, const Value& bad_value, std::string cause);

  // The same error, with its key prefixed by the enclosing group or object, which is on `line`.
  [[nodiscard]] SceneError nested_in(std::string_view parent, int line = 0) const;

  [[nodiscard]] InputError in_file(std::string_view source) const;

 private:
  SceneError(int line, std::string key, std::string cause);

  std::string key_;
  int line_;
  std::string cause_;
};

// Each returns action(), and adds its part of the location to any SceneError.
template <typename Action>
auto under_key(std::string_view key, int line, const Action& action) {
  try {
    return action();
  } catch (const SceneError& error) {
    throw error.nested_in(key, line);
  }
}

template <typename Action>
auto in_scene_file(std::string_view source, const Action& action) {
  try {
    return action();
  } catch (const SceneError& error) {
    throw error.in_file(source);
  }
}

// Returns action(). An InputError that it throws is reported at `key`, on the line of `value`.
template <typename Action>
auto reported_at(std::string_view key, const Value& value, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw SceneError(std::string(key), value, error.what());
  }
}

// An error in the value of a setting.
SceneError setting_error(const Settings& settings, std::string_view key, std::string cause);

// Each returns the checked value, or throws a SceneError with no key, which the caller adds.

[[noreturn]] void reject(const Value& value, std::string_view expected);

double checked_number(const Value& value, Range range = {}, std::string_view unit = "");
double checked_integer(const Value& value, Range range = {});
const std::string& checked_text(const Value& value);
std::string optional_text(const Value& value);  // empty if it is null
bool checked_flag(const Value& value);
Vec3 checked_vector(const Value& value, Range range = {}, std::string_view unit = "m");
const Value::List& checked_list(const Value& value);
const Value::List& checked_tuple(const Value& value, std::size_t size, std::string_view expected);
void check_indices(const Value& value, std::size_t size, std::string_view expected);

template <typename Items, typename Name>
std::vector<std::string_view> names_of(const Items& items, Name name) {
  std::vector<std::string_view> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(std::invoke(name, item));
  return names;
}

// The message for an object's name that is not among `names`.
std::string nothing_is_named(std::string_view word, std::span<const std::string_view> names);

// The index of `word` in `names`, ignoring case. `what` names their kind in the message: "key".
std::size_t checked_name(std::string_view word, const Value& location,
                         std::span<const std::string_view> names, std::string_view what);

// A map with no keys but `keys`, spelled as they are there.
Value checked_map(const Value& value, std::span<const std::string_view> keys);
inline Value checked_map(const Value& value, std::initializer_list<std::string_view> keys) {
  return checked_map(value, std::span(keys.begin(), keys.size()));
}

// Throws unless the map's "min" and "max", where given, are within `range` and in order.
void check_min_and_max(const Value& map, Range range, std::string_view unit);

// A value for the setting, with words spelled as declared.
Value checked_setting(const Setting& setting, const Value& value);

// Returns read(parent's member or item), and adds its key or index to any SceneError.
template <typename Read>
auto read_member(const Value& parent, std::string_view key, const Read& read) {
  return under_key(key, parent.line(), [&] { return read(parent.member(key)); });
}

double read_number(const Value& parent, std::string_view key, Range range, std::string_view unit);

template <typename Read>
void for_each_item(const Value& list, const Read& read) {
  std::size_t index = 0;
  for (const Value& item : checked_list(list)) {
    try {
      read(item);
    } catch (const SceneError& error) {
      throw error.nested_in(std::to_string(index), item.line());
    }
    ++index;
  }
}

// Returns read(item) for each item.
template <typename Read>
auto read_items(const Value& list, const Read& read) {
  std::vector<decltype(read(list))> items;
  for_each_item(list, [&](const Value& item) { items.push_back(read(item)); });
  return items;
}

// The same for a member. A list that is left out is empty.
template <typename Read>
auto read_list(const Value& parent, std::string_view key, const Read& read) {
  return read_member(parent, key, [&](const Value& list) { return read_items(list, read); });
}

// A member that is looked at before the rest of its map is checked. Case is ignored.
Value peek(const Value& map, std::string_view key);

}  // namespace taut
