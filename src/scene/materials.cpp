#include "scene/materials.hpp"

#include "scene/objects/rope.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace taut {
namespace {

// The values are typical of their kind; any one real sample may differ by a factor of a few.

struct Fabric {
  std::string_view name;
  double density;    // kg/m²
  double stretch;    // N/m: tension per metre of width, per unit strain
  double shear;      // N/m: likewise, per radian of shear
  double bending;    // N·m
  double thickness;  // m
  double friction;
};

struct Cord {
  std::string_view name;
  double density;    // kg/m
  double stretch;    // N: EA, tension per unit strain
  double damping;    // s: the links' damping over their stiffness
  double bending;    // N·m²
  double thickness;  // m
  double friction;
};

struct Substance {
  std::string_view name;
  double density;  // kg/m³
  double young;    // Pa
  double poisson;
  double damping;       // s
  double yield_stress;  // Pa
};

struct Fluid {
  std::string_view name;
  double density;    // kg/m³
  double viscosity;  // Pa·s
};

// clang-format off
// NOLINTBEGIN(modernize-use-designated-initializers): they are tables.
constexpr auto fabrics = std::to_array<Fabric>({
    //          density  stretch  shear  bending  thickness  friction
    {"silk",    0.05,    2000,    2,     1e-6,    0.00015,   0.25},
    {"cotton",  0.15,    5000,    15,    1e-5,    0.0004,    0.5},
    {"denim",   0.45,    20'000,  80,    1.5e-4,  0.0009,    0.6},
    {"rubber",  0.95,    1500,    500,   1.7e-4,  0.001,     1.0},
});

constexpr auto cords = std::to_array<Cord>({
    //                 density  stretch  damping  bending  thickness  friction
    {"string",         0.002,   2000,    0.001,   2e-6,    0.002,     0.5},
    {"climbing-rope",  0.065,   10'000,  0.01,    0.004,   0.01,      0.4},
    {"steel-cable",    0.14,    1.6e6,   0.0001,  0.2,     0.006,     0.2},
});

constexpr auto substances = std::to_array<Substance>({
    //             density  young   poisson  damping  yield_stress
    {"jelly",      1050,    2e4,    0.45,    2e-3,    infinity},
    {"foam",       40,      5e4,    0.2,     1e-3,    infinity},
    {"clay",       1700,    1e6,    0.4,     2e-4,    2e4},
    {"rubber",     1100,    2e6,    0.48,    2e-4,    infinity},
    {"nylon",      1140,    3e9,    0.39,    5e-6,    infinity},
    {"wood",       500,     1e10,   0.3,     2e-6,    infinity},
    {"aluminium",  2700,    6.9e10, 0.33,    5e-7,    2.7e8},
    {"steel",      7850,    2e11,   0.29,    5e-7,    2.5e8},
});

constexpr auto fluids = std::to_array<Fluid>({
    //            density  viscosity
    {"water",     1000,    0.001},
    {"oil",       920,     0.08},
    {"glycerol",  1260,    1.4},
    {"honey",     1420,    10},
});
// NOLINTEND(modernize-use-designated-initializers)
// clang-format on

// Of a sheet face on to the air, and of a cylinder across it.
constexpr double drag_coefficient = 1.2;

template <typename Table>
Setting material_setting(const Table& table, std::string_view help) {
  Setting setting = as_live(choice_setting("material", {"none"}, help));
  for (const auto& material : table) setting.choices.emplace_back(std::string(material.name));
  return setting;
}

// Converts continuum moduli to spring stiffnesses. A row of links stands for a strip of width w,
// one of `rows` across the cloth, so links of length l get k = stretch·w/l. A shear γ stretches the
// diagonal d of a cell of area A by γ·A/d and must store ½·G·γ²·A, so diagonals get k = G·d²/A.
Value::Map derived_settings(const Fabric& fabric, const Settings& cloth) {
  Value::Map keys{{"mass", fabric.density},        {"stiffness", fabric.stretch},
                  {"shear", 2 * fabric.shear},     {"bending", fabric.bending},
                  {"thickness", fabric.thickness}, {"friction", fabric.friction},
                  {"drag", drag_coefficient}};
  if (cloth.find("u") == nullptr) return keys;  // a mesh
  const Vec3 u = cloth.vector("u");
  const Vec3 v = cloth.vector("v");
  const double area = length(cross(u, v));
  const Vec3 across = u / (cloth.number("columns") - 1);
  const Vec3 down = v / (cloth.number("rows") - 1);
  const double strip_width = area / length(u) / cloth.number("rows");
  keys[0].second = fabric.density * area;
  keys[1].second = fabric.stretch * strip_width / length(across);
  keys[2].second = fabric.shear * length_squared(across + down) / length(cross(across, down));
  return keys;
}

Value::Map derived_settings(const Cord& cord, const Settings& rope) {
  const double total =
      rope.has("length") ? rope.number("length") : polyline_length(rope_path(rope));
  const double stiffness = cord.stretch * (rope.number("particles") - 1) / total;
  return {{"mass", cord.density * total},
          {"stiffness", stiffness},
          {"link_damping", cord.damping * stiffness},
          {"bending", cord.bending},
          {"thickness", cord.thickness},
          {"friction", cord.friction},
          {"drag", drag_coefficient}};
}

Value::Map derived_settings(const Substance& substance, const Settings& /*solid*/) {
  return {{"density", substance.density},
          {"young", substance.young},
          {"poisson", substance.poisson},
          {"damping", substance.damping},
          {"yield_stress", substance.yield_stress}};
}

Value::Map derived_settings(const Fluid& fluid, const Settings& /*water*/) {
  return {{"density", fluid.density}, {"viscosity", fluid.viscosity}};
}

// The keys that the object's material supplies, because they are not given. Empty if it has none.
Value::Map all_supplied_by_material(const Settings& settings) {
  const Value& name = settings.given().member("material");
  if (name.is_null() || !applies(settings, *settings.find("material"))) return {};
  Value::Map keys;
  const auto look_in = [&](const auto& table) {
    for (const auto& material : table) {
      if (material.name == name.string()) keys = derived_settings(material, settings);
    }
  };
  const Setting* young = settings.find("young");
  if (young != nullptr && applies(settings, *young)) {
    look_in(substances);
  } else {
    look_in(fabrics);
    look_in(cords);
    look_in(fluids);
  }
  // An object of zero size gives non-finite values. Its builder reports that error.
  std::erase_if(keys, [&](const Value::Member& key) {
    return settings.find(key.first) == nullptr || !settings.given().member(key.first).is_null() ||
           !std::isfinite(key.second.number());
  });
  for (auto& [key, value] : keys) {
    const Range valid = settings.find(key)->valid;
    value = std::clamp(value.number(), valid.low, valid.high);
  }
  return keys;
}

}  // namespace

Setting cloth_material_setting() {
  return material_setting(fabrics,
                          "A real fabric. From the cloth's size and resolution it sets whichever "
                          "of mass, stiffness, shear, bending, thickness, friction and drag are "
                          "not given.");
}

Setting rope_material_setting() {
  return material_setting(cords,
                          "A real cord. From the rope's length and resolution it sets whichever of "
                          "mass, stiffness, link_damping, bending, thickness, friction and drag "
                          "are not given.");
}

Setting elastic_material_setting() {
  return material_setting(substances,
                          "A real material. It sets whichever of density, young, poisson, damping "
                          "and a solid's yield_stress are not given.");
}

Setting liquid_material_setting() {
  return material_setting(
      fluids, "A real liquid. It sets whichever of density and viscosity are not given.");
}

Setting mesh_material_setting() {
  Setting setting =
      material_setting(fabrics,
                       "A real fabric, as of a cloth, or for a solid a real material, "
                       "as of a `solid`.");
  for (const Value& name : elastic_material_setting().choices) {
    if (std::ranges::count(setting.choices, name) == 0) setting.choices.push_back(name);
  }
  return setting;
}

Value supplied_by_material(const Settings& settings, std::string_view key) {
  return Value(all_supplied_by_material(settings)).member(key);
}

Settings with_material(Settings settings) {
  for (const auto& [key, value] : all_supplied_by_material(settings)) settings.set(key, value);
  return settings;
}

std::vector<Setting> elastic_settings(double default_young) {
  std::vector<Setting> settings = all_live({
      numeric_setting("density", 1000, number_in(1e-3, 1e6, "kg/m³"), log_slider(10, 20'000),
                      "Its mass for each cubic metre."),
      numeric_setting("young", default_young, number_in(1, 1e13, "Pa"),
                      log_slider(default_young / 100, default_young * 1000),
                      "Young's modulus: stress over strain, in a bar that is pulled. Jelly has "
                      "10⁴ Pa, rubber 10⁶ and steel 2·10¹¹."),
      numeric_setting("poisson", 0.3, number_in(0, 0.499), linear_slider(0, 0.49),
                      "Poisson's ratio: how far that bar narrows, over how far it stretches. Near "
                      "0.5 it keeps its volume."),
      numeric_setting("damping", 0, number_in(0, 1, "s"), log_slider(0, 0.02),
                      "Its viscosity over its modulus. A vibration of ω rad/s has the damping "
                      "ratio ω × this / 2."),
  });
  settings[1].label = "Young's modulus";
  settings[2].label = "Poisson's ratio";
  return settings;
}

ElasticMaterial elastic_material_of(const Settings& settings) {
  const bool yields = !settings.given().member("yield_stress").is_null();
  return {.density = settings.number("density"),
          .young = settings.number("young"),
          .poisson = settings.number("poisson"),
          .damping = settings.number("damping"),
          .yield_stress = yields ? settings.number("yield_stress") : infinity};
}

}  // namespace taut
