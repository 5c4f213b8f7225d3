#include <fmt/format.h>

#include <array>
#include <cmath>

#include "io/text.hpp"
#include "scene/checks.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

// `map`, with each item of its list `key` replaced by change(item). A value of another shape is
// left for the reader to reject.
template <typename Change>
Value with_each(const Value& map, std::string_view key, const Change& change) {
  if (!map.is_map()) return map;
  Value changed = map;
  for (const auto& [word, list] : map.map()) {
    if (equal_ignoring_case(word, key) && list.is_list())
      changed = changed.with(word, Value(write_items(list.list(), change)).at_line(list.line()));
  }
  return changed;
}

// Format 2 adds a state's "particle_contacts"; with none, the first substep has no warm start. A
// joint's "impulses", which held its rows' forces and then its angle, become two members.
Value from_format_1(const Value& document) {
  const auto upgrade_joint = [](const Value& joint) {
    if (!joint.is_map() || !joint.member("impulses").is_list()) return joint;
    Value::List numbers = joint.member("impulses").list();
    if (numbers.empty()) return joint;
    const Value angle = numbers.back();
    numbers.pop_back();
    return joint.with("impulses", {}).with("row_forces", numbers).with("angle", angle);
  };
  return with_each(document, "state",
                   [&](const Value& state) { return with_each(state, "joints", upgrade_joint); });
}

// Each takes a document to the next format, the first from format 1.
constexpr std::array upgrades{from_format_1};
static_assert(upgrades.size() + 1 == scene_format);

int format_of(const Value& document) {
  const Value format = peek(document, "format");
  if (format.is_null()) return 1;
  if (format.is_number() && format.number() > scene_format) {
    throw SceneError(
        "format", format,
        fmt::format("this file is in format {}, from a newer release of Taut; this one "
                    "reads formats up to {}",
                    format.number(), scene_format));
  }
  if (!format.is_number() || format.number() < 1 ||
      std::floor(format.number()) != format.number()) {
    throw SceneError("format", format,
                     fmt::format("must be a whole number from 1 to {}{}", scene_format,
                                 format.is_string() ? ", with no quotes" : ""));
  }
  return static_cast<int>(format.number());
}

}  // namespace

Value upgrade_scene(Value document) {
  for (const auto upgrade : std::span(upgrades).subspan(format_of(document) - 1))
    document = upgrade(document);
  return document;
}

}  // namespace taut
