import copy
import doctest
import gc
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import taut

G = 9.81
CLOTH = {
    "type": "cloth",
    "origin": [0, 2, 0],
    "u": [1, 0, 0],
    "v": [0, 0, 1],
    "columns": 8,
    "rows": 8,
}


def still_air(*objects, **world):
    return taut.Simulation(world={"air_density": 0, **world}, objects=objects)


def test_the_module_is_an_installed_copy_with_its_types():
    folder = Path(taut.__file__).parent
    assert folder.parent.name == "site"
    assert {"py.typed", "_core.pyi"} <= {file.name for file in folder.iterdir()}
    declared = {
        line.split()[1].split("(")[0]
        for line in (folder / "_core.pyi").read_text().splitlines()
        if line.startswith("    def ")
    }
    assert declared == {name for name in vars(taut._core.Core) if not name.startswith("_")}
    assert doctest.testmod(taut) == (0, 4)


def test_a_scene_is_a_preset_a_file_a_dict_or_keywords(tmp_path):
    scene = {"world": {"gravity": np.array([0, -2, 0])}, "objects": [CLOTH]}
    first = taut.Simulation(scene)
    first.save(tmp_path / "é.json")
    for simulation in (first, taut.Simulation(**scene), taut.Simulation(tmp_path / "é.json")):
        simulation.step(60)
        assert simulation.time == 1
        assert simulation.velocities("cloth") == pytest.approx(
            np.tile([0, -2, 0], (64, 1)), abs=1e-4
        )
    assert "rope" in taut.presets()
    assert "rope" in taut.Simulation("rope").objects()


def test_positions_are_no_copy_and_never_dangle():
    simulation = still_air(CLOTH)
    first = simulation.positions("cloth")
    assert np.shares_memory(first, simulation.positions("cloth"))
    with pytest.raises(ValueError, match="read-only"):
        first[0, 0] = 1
    simulation.step(30)
    later = simulation.positions("cloth")[:, 1]
    simulation.set("cloth.rows", 40)
    last = simulation.positions("cloth")
    del simulation
    gc.collect()
    litter = [np.full(64 * 3, 7.0) for _ in range(1000)]
    assert (first[:, 1] == 2).all()
    assert later == pytest.approx(2 - G / 8, abs=0.01)
    assert last.shape == (320, 3)
    assert (last[:, 1] == 2).all()
    del litter


def test_pushing_and_moving_follow_newton():
    simulation = still_air(gravity=[0, 0, 0])
    name = simulation.add("body", size=[1, 1, 1], mass=np.float32(6), position=np.zeros(3))
    simulation.add("rope", from_=[5, 0, 0], to=[6, 0, 0], particles=3, pins=[-1])
    simulation.add_all([{"type": "body", "name": "bat", "position": [9, 0, 0], "kinematic": True}])
    simulation.apply_impulse(name, [0, 0, 3], point=[0.5, 0, 0])
    simulation.apply_force(name, np.array([360, 0, 0]))
    simulation.apply_torque(name, [0, 60, 0])
    simulation.set_velocity("rope", np.array([[0, 1, 0], [0, 1, 0], [9, 9, 9]]))
    simulation.move_pins("rope", [-1], [[6, 1 / 60, 0]])
    simulation.move_body("bat", [9, 1, 0], [0.6, 0, 0.8, 0])
    simulation.step()
    assert simulation.velocities(name)[0] == pytest.approx([1, 0, 0.5])
    assert simulation.angular_velocities(name)[0] == pytest.approx([0, -0.5, 0])
    assert simulation.positions("rope")[:, 1] == pytest.approx(1 / 60)
    assert simulation.orientations("bat")[0] == pytest.approx([0.6, 0, 0.8, 0])
    assert simulation.links("rope").tolist() == [[0, 1], [1, 2]]
    assert simulation.triangles("rope").shape == (0, 3)
    simulation.remove("rope")
    assert simulation.objects() == [name, "bat"]


def test_rays_contacts_breaks_settings_and_measures_can_be_read():
    crate = {"type": "body", "name": "crate", "size": [1, 1, 1], "position": [0, 0.5, 0], "mass": 6}
    rope = {"type": "rope", "from": [5, 3, 0], "to": [5, 2, 0], "pins": [0]}
    simulation = taut.Simulation(
        objects=[{"type": "plane"}, crate, rope], events=[{"at": 0.15, "cut": "rope", "link": 2}]
    )
    simulation.step(10)
    (contact,) = simulation.contacts()
    assert (contact.objects, contact.bodies) == (("plane", "crate"), (None, 0))
    assert contact.normal_impulse == pytest.approx([0, -6 * G / 60, 0], abs=1e-3)
    assert simulation.breaks() == [taut.Break("rope", False, 2)]
    hit = simulation.cast_ray([0, 3, 0], [0, -1, 0])
    assert (hit.object, hit.part, hit.normal[1]) == ("crate", 0, pytest.approx(1))
    assert hit.point == pytest.approx([0, 1, 0], abs=1e-3)
    assert simulation.cast_ray([0, 3, 0], [0, -1, 0], max_distance=1) is None
    assert simulation.get("world.gravity") == [0, -G, 0]
    assert simulation.measure("crate.weight") == pytest.approx(6 * G)


def test_a_copy_and_a_pickle_go_on_bit_for_bit():
    simulation = taut.Simulation("rope")
    simulation.step(10)
    others = [simulation.copy(), copy.deepcopy(simulation), pickle.loads(pickle.dumps(simulation))]
    simulation.step(20)
    for other in others:
        assert other.time < simulation.time
        other.step(20)
        assert np.array_equal(other.positions("rope"), simulation.positions("rope"))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda s: s.set("cloth.mas", 1), taut.Error, "mass"),
        (lambda s: s.set("cloth.mass", math.nan), taut.Error, "cannot hold"),
        (lambda s: s.set("cloth.mass", object()), TypeError, "cannot hold"),
        (lambda s: s.add("roap"), taut.Error, "rope"),
        (lambda s: s.apply_force("cloth", [1, 2]), taut.Error, "3 numbers"),
        (lambda s: s.apply_force("cloth", [0, math.inf, 0]), taut.Error, "finite"),
        (lambda s: s.apply_force("cloth", [0, 1, 0], -65), taut.Error, "no part -65"),
        (lambda s: s.apply_force("cloth", [0, 1, 0], 1.5), TypeError, "integer"),
        (lambda s: s.set_velocity("cloth", np.zeros((64, 2))), taut.Error, "shape"),
        (lambda s: s.move_pins("cloth", [0, 1], np.zeros((2, 3))), taut.Error, "particle 1"),
        (lambda s: s.step(-1), taut.Error, "at least 0"),
        (lambda s: s.positions("%s{}"), taut.Error, "%s{}"),
    ],
)
def test_a_bad_argument_raises_and_changes_nothing(call, error, words):
    simulation = still_air({**CLOTH, "pins": [0]})
    before = simulation.to_dict()
    with pytest.raises(error, match=words):
        call(simulation)
    assert simulation.to_dict() == before


def test_a_blow_up_has_its_own_error():
    simulation = still_air(
        {"type": "rope", "stiffness": 1e9, "pins": [0]}, solver="euler", substeps=1
    )
    with pytest.raises(taut.BlowUpError, match='"rope" blew up'):
        simulation.step(1000)
    assert np.isfinite(simulation.positions("rope")).all()


def test_another_thread_runs_during_a_step_and_may_use_the_simulation():
    simulation = still_air({**CLOTH, "columns": 64, "rows": 64, "pins": [0]}, substeps=2000)
    stepping = threading.Thread(target=simulation.step)
    # With so long an interval, this thread gets the lock back only if the step releases it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        stepping.start()
        time.sleep(0.001)
        assert stepping.is_alive()
        assert simulation.positions("cloth").shape == (4096, 3)
        stepping.join()
    finally:
        sys.setswitchinterval(interval)


def test_a_picture_shows_the_present_moment():
    simulation = taut.Simulation("cloth")
    before = simulation.picture(160, 90)
    simulation.step(30)
    assert (before.shape, before.dtype) == ((90, 160, 4), np.uint8)
    assert (simulation.picture(160, 90) != before).mean() > 0.01
    assert simulation._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(taut.Error, match="8192"):
        simulation.picture(0, 90)


def test_the_card_takes_the_steps_when_it_is_asked_to():
    simulations = [still_air({**CLOTH, "pins": [0, 7]}, backend=each) for each in ("cpu", "gpu")]
    for simulation in simulations:
        simulation.step(10)
    processor, card = (simulation.positions("cloth") for simulation in simulations)
    assert 0 < np.abs(card - processor).max() < 0.01


def test_the_example_finds_g(tmp_path):
    script = Path(__file__).parents[2] / "examples" / "pendulum_sweep.py"
    done = subprocess.run(
        [sys.executable, script, tmp_path / "fit.png"],
        env={**os.environ, "MPLBACKEND": "agg", "MPLCONFIGDIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert float(done.stdout.split()[2]) == pytest.approx(G, abs=0.003)
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
