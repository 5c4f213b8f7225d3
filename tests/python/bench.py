"""How much longer a step takes from Python than from C++, whose time in µs is the argument."""

import sys
import timeit

import taut

# As in tests/bench/library.cpp: a step so short that the call shows.
simulation = taut.Simulation(
    world={"gravity": [0, 0, 0], "substeps": 1}, objects=[{"type": "body"}]
)
count = 20_000
from_python = min(timeit.repeat(simulation.step, number=count, repeat=15)) / count * 1e6
from_cpp = float(sys.argv[1])
print(
    f"A step takes {from_python:.2f} µs from Python and {from_cpp:.2f} µs from C++: "
    f"{from_python - from_cpp:.2f} µs more. The target is under 10."
)
