import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import xarray as xr

import flocktui
from tests.flocktui.terminal import PATIENCE
from tests.workflow.harness import hear_signals, python


def test_every_run_has_frames():
    runs = flocktui.simulate(birds=25, runs=200)
    measured = flocktui.measure(runs.x.isel(time=-1), runs.y.isel(time=-1))
    assert (measured.formation == "v").mean() == (runs.formation == "v").mean() == 0.61


def test_one_run_by_its_number():
    xr.testing.assert_equal(
        flocktui.simulate(birds=6, run=17), flocktui.simulate(birds=6, runs=18).sel(run=17)
    )
    with pytest.raises(ValueError, match="Give runs"):
        flocktui.simulate(run=3, runs=5)


def test_a_run_depends_on_its_seed_and_number_alone():
    many = flocktui.simulate(birds=8, runs=60, cores=3, trajectories=30)
    xr.testing.assert_identical(many, flocktui.simulate(birds=8, runs=60, trajectories="all"))
    few = flocktui.simulate(birds=8, runs=3, trajectories=0)
    assert "x" not in few
    xr.testing.assert_equal(few, many.isel(run=slice(3)).drop_dims("time"))
    assert not few.x_final.equals(flocktui.simulate(birds=8, runs=3, seed=1).x_final)


def test_cells_of_one_size_share_their_starts():
    large, small = (
        flocktui.simulate(runs=2),
        flocktui.simulate(runs=2, model="small", search_angle=120),
    )
    np.testing.assert_array_equal(large.x.sel(time=0), small.x.sel(time=0))


@pytest.mark.slow
@pytest.mark.parametrize(("model", "cores"), [("large", 1), ("large", 2), ("flake", 2)])
def test_ctrl_c_stops_a_run_that_would_take_hours(model, cores):
    program = f"""
import flocktui
flocktui.simulate(model={model!r}, birds=200, steps=2)
print(flush=True)
flocktui.simulate(model={model!r}, birds=3000, steps=10**6, runs=9, cores={cores}, trajectories=0)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", program], preexec_fn=hear_signals, **pipes
    ) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()


@pytest.mark.slow
def test_a_full_kernel_cache_costs_only_time(tmp_path):
    program = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
import flocktui
print(flocktui.simulate(model="reynolds", birds=3, steps=5).x_final.values.sum())
"""
    printed = python(tmp_path, "-c", program, NUMBA_CACHE_DIR=str(tmp_path))
    assert float(printed) == np.sum(
        flocktui.simulate(model="reynolds", birds=3, steps=5).x_final.values
    )


def test_a_users_engine_py_is_no_matter(tmp_path):
    (tmp_path / "engine.py").write_text("mine = 7")
    program = (
        "import flocktui, engine; print(flocktui.measure([0], [0]).leaders.item(), engine.mine)"
    )
    assert python(tmp_path, "-c", program) == "1.0 7\n"


def test_without_fcntl_one_line_says_what_is_supported():
    program = "import sys; sys.modules['fcntl'] = None; import flocktui"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "WSL" in done.stderr) == (1, 1, True)


def test_a_dataset_is_a_start_only_if_it_holds_x_and_y_for_each_bird():
    run = flocktui.simulate(birds=4, steps=5, run=0)
    for start in (run, run[["x", "y"]]):
        with pytest.raises(ValueError, match="start: it must be one frame"):
            flocktui.simulate(start=start)
    with pytest.raises(ValueError, match="birds is a whole Dataset, but must be"):
        flocktui.simulate(birds=run)
    frame = run[["x", "y"]].isel(time=3, drop=True).drop_vars("run")
    assert flocktui.simulate(start=frame, steps=1).x[0, :, 0].values.tolist() == list(frame.x)
