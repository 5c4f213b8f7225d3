"""Times pendulums of several lengths, fits g to T² = 4π²·L/g, and plots the fit.

usage: python pendulum_sweep.py [PICTURE]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import taut

ANGLE = np.radians(2)  # so small that the period is within 0.01% of 2π·√(L/g)


def period_of(length: float) -> float:
    """Return the mean time between upward crossings of the vertical, over ten seconds."""
    bob = length * np.array([np.sin(ANGLE), -np.cos(ANGLE), 0])
    simulation = taut.Simulation(world={"air_density": 0, "sleep": False})
    simulation.add("rope", name="pendulum", from_=[0, 0, 0], to=bob, particles=2, pins=[0])
    crossings = []
    while simulation.time < 10:
        before = simulation.positions("pendulum")[1, 0]
        simulation.step()
        after = simulation.positions("pendulum")[1, 0]
        if before < 0 <= after:
            crossings.append(simulation.time - simulation.timestep * after / (after - before))
    return float(np.mean(np.diff(crossings)))


def main() -> None:
    """Print g, and show the plot or save it."""
    lengths = np.linspace(0.25, 2, 8)
    squares = np.array([period_of(length) for length in lengths]) ** 2
    slope = lengths @ squares / (lengths @ lengths)  # least squares, through the origin
    g = 4 * np.pi**2 / slope
    print(f"g = {g:.4f} m/s²")

    plt.plot([0, lengths[-1]], [0, slope * lengths[-1]], label=f"fit: g = {g:.3f} m/s²")
    plt.plot(lengths, squares, "o", label="simulated")
    plt.xlabel("Length (m)")
    plt.ylabel("Period squared (s²)")
    plt.legend()
    if len(sys.argv) > 1:
        plt.savefig(sys.argv[1])
    else:
        plt.show()


if __name__ == "__main__":
    main()
