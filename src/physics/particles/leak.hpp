#pragma once

#include "physics/particles/gas.hpp"

namespace taut {

// The volume of gas, as it is inside, that leaves through a chamber's holes each second, while it
// is `pressure` above the outside.
double outflow(const GasLaw& law, double pressure);

// The pressure above the outside at the end of a substep of length h, in a chamber with holes whose
// volume will be `volume` + `growth` × pressure. It is never negative: a torn skin holds no vacuum.
double leaking_pressure(const GasLaw& law, double volume, double growth, double h);

}  // namespace taut
