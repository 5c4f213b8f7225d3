#include <fmt/format.h>

#include <algorithm>

#include "io/json.hpp"
#include "scene/objects/particle_object.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

std::string describe_values(const Setting& setting) {
  if (!setting.choices.empty()) {
    std::string words;
    for (const Value& choice : setting.choices) {
      words += fmt::format("{}`{}`", words.empty() ? "" : ", ", to_json(choice));
    }
    return words;
  }
  const std::string unit = setting.unit.empty() ? "" : fmt::format(" {}", setting.unit);
  std::string range =
      fmt::format("{:.7g} to {:.7g}{}", setting.valid.low, setting.valid.high, unit);
  switch (setting.kind) {
    case Kind::flag:
      return "`true`, `false`";
    case Kind::number:
      return range;
    case Kind::integer:
      return "whole, " + range + (setting.may_be_auto ? ", or `\"auto\"`" : "");
    case Kind::stiffness:
      return range + ", or `\"rigid\"`";
    case Kind::vector:
      return "`[x, y, z]`" + unit;
    case Kind::range:
      return "`[low, high]`" + unit;
    case Kind::bounds:
      return "`[[x, y, z], [x, y, z]]`" + unit;
    case Kind::points:
      return "list of `[x, y, z]`" + unit;
    case Kind::indices:
      return "list of particles";
    case Kind::loads:
      return R"(list of `{"particle": i, "mass": kg}`)";
    case Kind::links:
      return R"(list of `[a, b]` or `{"between": [a, b], "length": m}`)";
    case Kind::triangles:
      return "list of `[a, b, c]`";
    case Kind::items:
      return fmt::format("list of {}", setting.item_form);
    case Kind::choice:
    case Kind::text:
      break;
  }
  return "text";
}

std::string describe_default(const Setting& setting) {
  if (setting.required) return "required";
  if (setting.default_value.is_number())
    return fmt::format("`{:.7g}`", setting.default_value.number());
  if (!setting.default_value.is_null()) return fmt::format("`{}`", to_json(setting.default_value));
  return std::string(setting.unset.empty() ? "none" : setting.unset);
}

// Leaves out the settings that `shown` already has.
std::string section(std::string_view title, std::string_view help,
                    std::span<const Setting> settings, std::span<const Setting> shown = {}) {
  std::string text = fmt::format(
      "\n## {}\n\n{}\n\n| key | values | default | live | meaning |\n"
      "| --- | --- | --- | --- | --- |\n",
      title, help);
  for (const Setting& setting : settings) {
    const auto same = [&](const Setting& other) {
      return other.key == setting.key && other.default_value == setting.default_value &&
             other.help == setting.help;
    };
    if (std::ranges::any_of(shown, same)) continue;
    const std::string condition =
        setting.when.empty() ? "" : fmt::format(" Only where `{}`.", describe_condition(setting));
    text += fmt::format("| `{}` | {} | {} | {} | {}{} |\n", setting.key, describe_values(setting),
                        describe_default(setting), setting.live ? "yes" : "no", setting.help,
                        condition);
  }
  return text;
}

using List = Value::List;
using Map = Value::Map;

// The parts of the schema that are not generated from declarations. An item of a Kind::items
// setting is defined under that setting's key; with no such definition, it may be anything.
constexpr std::string_view schema_template = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Taut scene",
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "format": {"enum": [1, 2]},
    "title": {"type": "string"},
    "about": {"type": "string"},
    "world": {"$ref": "#/definitions/world"},
    "view": {"$ref": "#/definitions/view"},
    "objects": {"type": "array", "items": {"$ref": "#/definitions/object"}},
    "events": {"type": "array", "items": {"$ref": "#/definitions/event"}},
    "compare": {"type": "array", "maxItems": 4, "not": {"minItems": 1, "maxItems": 1}, "items": {
      "type": "object", "additionalProperties": false,
      "properties": {"label": {"type": "string"}, "set": {"type": "object"}}}},
    "plots": {"type": "array", "items": {
      "type": "object", "additionalProperties": false, "required": ["measures"],
      "properties": {
        "measures": {"type": "array", "minItems": 1, "items": {"type": "string"}},
        "against": {"type": "string"},
        "theory": {"type": "array", "items": {
          "type": "object", "additionalProperties": false, "required": ["value"],
          "properties": {"label": {"type": "string"}, "value": {"type": ["number", "string"]}}}}}}},
    "state": {"type": "array", "items": {"type": "object"}, "description": "Written by Save."}
  },
  "definitions": {
    "point": {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3},
    "pair": {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
    "triangle": {"type": "array", "items": {"type": "integer"}, "minItems": 3, "maxItems": 3},
    "amount": {"type": "number", "minimum": 0, "maximum": 1e9},
    "load": {"type": "object", "additionalProperties": false, "required": ["particle", "mass"],
      "properties": {"particle": {"type": "integer"}, "mass": {"$ref": "#/definitions/amount"}}},
    "link": {"anyOf": [{"$ref": "#/definitions/pair"}, {
      "type": "object", "additionalProperties": false, "required": ["between"],
      "properties": {
        "between": {"$ref": "#/definitions/pair"}, "length": {"$ref": "#/definitions/amount"},
        "min": {"$ref": "#/definitions/amount"}, "max": {"$ref": "#/definitions/amount"}}}]},
    "event": {"type": "object", "additionalProperties": false, "required": ["at"],
      "properties": {
        "at": {"$ref": "#/definitions/amount"}, "set": {"type": "string"}, "value": {},
        "blast": {"$ref": "#/definitions/point"}, "speed": {"type": "number"},
        "cut": {"type": "string"}, "link": {"type": "integer"}, "fire": {"type": "string"}},
      "oneOf": [{"required": ["set", "value"]}, {"required": ["blast", "speed"]},
                {"required": ["cut", "link"]}, {"required": ["fire"]}]},
    "sliders": {"type": ["string", "object"], "additionalProperties": false, "required": ["set"],
      "properties": {
        "set": {"type": "string"}, "label": {"type": "string"}, "restart": {"type": "boolean"},
        "range": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}}},
    "readouts": {"type": ["string", "object"], "additionalProperties": false,
      "required": ["measure"], "properties": {
        "measure": {"type": "string"}, "label": {"type": "string"}, "period": {"type": "boolean"}}}
  }
})";

Value reference(std::string_view name) {
  return Map{{"$ref", fmt::format("#/definitions/{}", name)}};
}

Value list_of(const Value& item) {
  return Map{{"type", "array"}, {"items", item}};
}

Value tuple_of(int count, const Value& item) {
  return list_of(item).with("minItems", count).with("maxItems", count);
}

Value values_of(const Setting& setting, const Value& definitions) {
  if (!setting.choices.empty()) return Map{{"enum", setting.choices}};
  Value number =
      Map{{"type", "number"}, {"minimum", setting.valid.low}, {"maximum", setting.valid.high}};
  switch (setting.kind) {
    case Kind::flag:
      return Map{{"type", "boolean"}};
    case Kind::number:
      return number;
    case Kind::integer:
      number = number.with("type", "integer");
      return setting.may_be_auto ? Map{{"anyOf", List{number, Map{{"const", "auto"}}}}} : number;
    case Kind::stiffness:
      return Map{{"anyOf", List{number, Map{{"const", "rigid"}}}}};
    case Kind::vector:
      return tuple_of(3, number);
    case Kind::range:
      return tuple_of(2, number);
    case Kind::bounds:
      return tuple_of(2, reference("point"));
    case Kind::points:
      return list_of(reference("point"));
    case Kind::indices:
      return list_of(Map{{"type", "integer"}});
    case Kind::loads:
      return list_of(reference("load"));
    case Kind::links:
      return list_of(reference("link"));
    case Kind::triangles:
      return list_of(reference("triangle"));
    case Kind::items:
      return list_of(definitions.member(setting.key).is_null() ? Value(true)
                                                               : reference(setting.key));
    case Kind::choice:
    case Kind::text:
      break;
  }
  return Map{{"type", "string"}};
}

Value describe(const Setting& setting, const Value& definitions) {
  std::string help(setting.help);
  if (!setting.unit.empty()) help += fmt::format(" In {}.", setting.unit);
  if (!setting.when.empty()) help += fmt::format(" Only where {}.", describe_condition(setting));
  return values_of(setting, definitions)
      .with("default", setting.default_value)
      .with("description", help);
}

Value closed_map(const Value& properties) {
  return Map{{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Value requiring(std::string_view key) {
  return Map{{"required", List{Value(std::string(key))}}};
}

// For a setting that applies only where another has certain values, which may be its default.
Value condition_on(const Setting& setting, const Settings& defaults) {
  const std::string when(setting.when);
  Value holds = Map{{"properties", Map{{when, Map{{"enum", setting.when_in}}}}}};
  if (!applies(defaults, setting)) holds = holds.with("required", List{Value(when)});
  const Value rule = Map{{"if", holds}, {"else", Map{{"not", requiring(setting.key)}}}};
  return setting.required ? rule.with("then", requiring(setting.key)) : rule;
}

Value schema_of(std::span<const Setting> settings, const Value& definitions, Value properties) {
  List required;
  List conditions;
  for (const Setting& setting : settings) {
    const Value described = describe(setting, definitions);
    if (const std::string_view group = group_of(setting.key); !group.empty()) {
      const Value parts = properties.member(group).member("properties");
      properties = properties.with(
          group, closed_map(parts.with(setting.key.substr(group.size() + 1), described)));
      continue;
    }
    properties = properties.with(setting.key, described);
    if (!setting.when.empty()) {
      conditions.push_back(condition_on(setting, Settings(settings)));
    } else if (setting.required) {
      required.emplace_back(std::string(setting.key));
    }
  }
  return closed_map(properties)
      .with("required", required.empty() ? Value() : required)
      .with("allOf", conditions.empty() ? Value() : conditions);
}

}  // namespace

std::string settings_reference() {
  std::string text =
      "# Settings\n\n"
      "`taut settings` prints this page from the declarations in the code. A change to a live "
      "setting keeps\nthe motion; a change to any other restarts its object. A key with a "
      "dot, such as\n`motor.speed`, is written in a file as `\"motor\": {\"speed\": 10}`.\n";
  text += section("world", "What applies to everything.", world_settings());
  text += section("view", "How the scene is drawn. It never affects the motion.", view_settings());
  const std::vector<Setting> common = with_particle_settings({});
  text += section("Particle objects", "Every type that is made of particles and links takes these.",
                  common);
  for (const ObjectType* type : object_types()) {
    const bool has_links =
        type->count_particles != nullptr && Settings(type->settings).find("density") == nullptr;
    text += section(type->name, type->help, type->settings,
                    has_links ? common : std::span<const Setting>());
  }
  return text;
}

std::string scene_schema() {
  const Value root = parse_json(schema_template, "the schema");
  const Value& base_definitions = root.member("definitions");
  Value definitions =
      base_definitions.with("world", schema_of(world_settings(), base_definitions, {}))
          .with("view", schema_of(view_settings(), base_definitions, {}));
  List names;
  List cases;
  for (const ObjectType* type : object_types()) {
    const std::string name(type->name);
    const Value tag = Map{{"type", Map{{"const", name}}}};
    const Value own = tag.with("name", Map{{"type", "string"}, {"minLength", 1}});
    definitions =
        definitions.with(name + "_object", schema_of(type->settings, base_definitions, own)
                                               .with("description", std::string(type->help)));
    names.emplace_back(name);
    // Unlike "oneOf", this lets a validator report the one key that is wrong.
    cases.emplace_back(Map{{"if", requiring("type").with("properties", tag)},
                           {"then", reference(name + "_object")}});
  }
  const Value object = requiring("type")
                           .with("type", "object")
                           .with("properties", Map{{"type", Map{{"enum", names}}}})
                           .with("allOf", cases);
  return to_pretty_json(root.with("definitions", definitions.with("object", object)));
}

}  // namespace taut
