#include "lab/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <string>
#include <utility>

#include "io/errors.hpp"
#include "io/json.hpp"
#include "lab/measures.hpp"
#include "scene/checks.hpp"
#include "scene/plot_paths.hpp"
#include "scene/setting_paths.hpp"
#include "scene/view_settings.hpp"

namespace taut {
namespace {

// A vector counts as its magnitude, "rigid" as infinity, and a flag as 0 or 1.
double setting_number(const Scene& scene, const std::string& path) {
  const Kind kind = setting_at(scene, path).kind;
  Value value;
  try {
    value = effective_value_at(scene, path);
  } catch (const InputError&) {
    return std::nan("");
  }
  if (value.is_number()) return value.number();
  if (value.is_bool()) return value.boolean() ? 1 : 0;
  if (value.is_string() && kind == Kind::stiffness) return infinity;
  const bool is_vector = value.is_list() && value.list().size() == 3 &&
                         std::ranges::all_of(value.list(), &Value::is_number);
  return is_vector ? length(to_vector(value)) : std::nan("");
}

// The z ≥ 0 with sinh(z)/z = ratio, which gives a catenary's shape from its length over its span.
// Bisection, since the left side only grows.
double inverse_sinhc(double ratio) {
  if (std::isnan(ratio) || ratio < 1) return std::nan("");
  double low = 0;
  double high = 700;
  for (int i = 0; i < 64; ++i) {
    const double z = (low + high) / 2;
    (std::sinh(z) < ratio * z ? low : high) = z;
  }
  return low;
}

// Angles are in degrees, as in the settings.
void define_functions(mu::Parser& parser) {
  constexpr double one_degree = std::numbers::pi / 180;
  parser.DefineFun("sin", +[](double x) { return std::sin(x * one_degree); });
  parser.DefineFun("cos", +[](double x) { return std::cos(x * one_degree); });
  parser.DefineFun("tan", +[](double x) { return std::tan(x * one_degree); });
  parser.DefineFun("asin", +[](double x) { return std::asin(x) / one_degree; });
  parser.DefineFun("acos", +[](double x) { return std::acos(x) / one_degree; });
  parser.DefineFun("atan", +[](double x) { return std::atan(x) / one_degree; });
  parser.DefineFun("atan2", +[](double y, double x) { return std::atan2(y, x) / one_degree; });
  parser.DefineFun("asinhc", inverse_sinhc);
  parser.DefineConst("pi", std::numbers::pi);
}

struct FormulaVariable {
  std::string name;  // for the parser, which cannot read a path
  std::string path;
  double value = 0;
};

// The parser's own messages give names and positions that are not the user's.
std::string parse_failure(const mu::Parser::exception_type& error,
                          const std::deque<FormulaVariable>& variables) {
  if (error.GetCode() == mu::ecMISSING_PARENS) return "a bracket is not closed";
  if (error.GetCode() == mu::ecUNEXPECTED_EOF) return "it ends too soon";
  std::string token = error.GetToken();
  token.erase(token.find_last_not_of(' ') + 1);
  if (token.empty()) return "it is incomplete";
  const auto variable = std::ranges::find(variables, token, &FormulaVariable::name);
  if (variable != variables.end()) return "an operator is missing before " + variable->path;
  if (error.GetCode() == mu::ecTOO_MANY_PARAMS || error.GetCode() == mu::ecTOO_FEW_PARAMS)
    return token + " has the wrong number of arguments";
  return fmt::format("{} is unexpected; write settings by their paths, as in rope.mass * g",
                     json_string(token.substr(0, token.find(' '))));
}

}  // namespace

double evaluate_formula(const Value& formula, const Scene& scene) {
  if (formula.is_number()) return formula.number();
  const auto refusal = [&](const std::string& cause) {
    return InputError(
        fmt::format("cannot read the formula {}: {}", json_string(formula.string()), cause));
  };
  std::deque<FormulaVariable> variables;
  const std::string expression = replace_formula_paths(formula.string(), [&](std::string path) {
    const double value = setting_number(scene, canonical_path(scene, path));
    variables.push_back({fmt::format("_{}", variables.size()), std::move(path), value});
    return ' ' + variables.back().name + ' ';
  });
  try {
    mu::Parser parser;
    define_functions(parser);
    parser.DefineConst("g", setting_number(scene, "world.gravity"));
    for (FormulaVariable& variable : variables) parser.DefineVar(variable.name, &variable.value);
    parser.SetExpr(expression);
    const double value = parser.Eval();
    if (parser.GetNumResults() != 1) throw refusal("decimals take a point, not a comma");
    return value;
  } catch (const mu::Parser::exception_type& error) {
    throw refusal(parse_failure(error, variables));
  }
}

std::string missing_value_note(const Value& formula, const Scene& scene) {
  if (std::isfinite(evaluate_formula(formula, scene))) return {};
  std::string cause = "its value is not finite";
  replace_formula_paths(formula.string(), [&](const std::string& path) {
    if (!std::isfinite(setting_number(scene, canonical_path(scene, path))))
      cause = path + " is not set to a number";
    return path;
  });
  return fmt::format("The formula {} is not drawn: {}.", json_string(formula.string()), cause);
}

void check_plots(const Scene& scene, const Topology& topology) {
  for (std::size_t plot = 0; plot < scene.plots.size(); ++plot) {
    const PlotSpec& spec = scene.plots[plot];
    with_error_prefix(fmt::format("{}: plots.{}: ", scene.source, plot), [&] {
      for (const std::string& path : spec.measures) find_measure(topology, path);
      if (!spec.against.empty()) find_measure(topology, spec.against);
    });
    in_scene_file(scene.source, [&] {
      for (std::size_t i = 0; i < spec.theory.size(); ++i) {
        const Value& formula = spec.theory[i].value;
        reported_at(fmt::format("plots.{}.theory.{}.value", plot, i), formula,
                    [&] { evaluate_formula(formula, scene); });
      }
    });
  }
  with_error_prefix(scene.source + ": view.readouts: ", [&] {
    for (const KeyReadout& readout : key_readouts(scene.view)) find_measure(topology, readout.path);
  });
}

}  // namespace taut
