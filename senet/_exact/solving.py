"""Solving a rule set, one pair of layers after another."""

import contextlib
import math
import mmap
import sys
import time
from collections.abc import Callable

from senet import _core
from senet._base import machine
from senet._base.files import StrPath
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike
from senet._core import Rules
from senet._exact import layers
from senet._exact.folder import Folder, to_path
from senet._exact.layers import Image, Layer
from senet._exact.needs import Needs, check_fit, check_solvable, needs_of
from senet._exact.table import Table

# A wave with fewer rows is done before a thread would wake.
SHARED_WAVE_ROWS = 1000
# The work that a large layer usually takes, in sweeps.
USUAL_SWEEPS = 11
# A smaller solve is over in seconds, and needs no warning of its size.
LARGE_BYTES = 1 << 28


@public
def solve(
    rules: RulesLike = None,
    *,
    path: StrPath | None = None,
    threads: int | None = None,
    progress: ProgressArgument = None,
) -> Table:
    """The value of every position under perfect play, for any rules with up to five pieces.

    Three pieces take seconds and 25 MiB, four take a minute and 1 GiB, and five take 16 GiB, or
    10.1 GiB with a path. Rules beyond the classic ones take more. What cannot fit is refused at
    once. Endless play is a draw.

    path: a folder to solve into: new, empty, or one that an earlier call left, which is resumed.
        Only the layers in use are then in memory. Without it, the whole table is.
    threads: by default every core. The table is the same for any number.
    progress: None shows a bar on a terminal or in a notebook, after a second. True or False
        forces it on or off, and a callable gets (done, total).
    """
    job = Solve(rules, path, threads, progress)
    if job.needs.memory > LARGE_BYTES and job.bar.is_visible:
        print(f"Solving {job.rules!r}: {job.needs}.", file=sys.stderr)
    return job.run()


class Solve:
    """A solve whose arguments are checked, and that fits. Nothing is changed until `run`."""

    def __init__(
        self, rules: RulesLike, path: StrPath | None, threads: int | None, bar: ProgressArgument
    ) -> None:
        self.rules = Rules(rules)
        self.threads = machine.thread_count(threads)
        check_solvable(self.rules)
        self.folder = None if path is None else Folder.for_rules(to_path(path), self.rules)
        self.needs: Needs = needs_of(self.rules, self.folder)
        self.bar = Progress(bar, self.needs.positions, "positions")
        check_fit(self.needs, self.folder)

    def run(self, finished: Callable[[Layer, float, float], object] | None = None) -> Table:
        """`finished` gets each pair of layers, with its sweeps and its seconds."""
        folder = self.folder
        if folder and not self.needs.pairs:
            return Table.load(folder.path)
        kept: dict[Layer, Image] = {}
        residuals: dict[Layer, float] = {}
        with self.bar, folder.writing() if folder else contextlib.nullcontext():
            pairs = needs_of(self.rules, folder).pairs
            done = self.needs.positions - sum(map(self._positions, pairs))
            for pair in pairs:
                began = time.monotonic()
                images, residual, sweeps = self._solve_pair(pair, kept, done)
                if folder:
                    folder.add(images, residual)
                else:
                    kept |= images
                    residuals |= dict.fromkeys(images, residual)
                del images
                self.bar.update(done := done + self._positions(pair))
                if finished:
                    finished(pair, sweeps, time.monotonic() - began)
        return Table.load(folder.path) if folder else Table._of(self.rules, kept, residuals)

    def _positions(self, pair: Layer) -> int:
        return layers.position_count(self.rules, *layers.pair_of(pair))

    def _solve_pair(
        self, pair: Layer, kept: dict[Layer, Image], done: int
    ) -> tuple[dict[Layer, Image], float, float]:
        """The pair's sealed images, its residual and its sweeps."""
        mapped: dict[Layer, mmap.mmap] = {}

        def release() -> None:
            """What is read again comes from the system's cache, or from disk if that lacks room."""
            for image in mapped.values():
                layers.advise(image, "DONTNEED")

        if self.folder:
            for layer in layers.inputs_of(pair):
                mapped[layer] = self.folder.map(layer)
                if not layers.is_intact(mapped[layer], self.rules, layer):
                    raise self.folder.damaged(layer)
                release()
        images: dict[Layer, Image] = {
            each: layers.new_image(self.rules, each) for each in layers.pair_of(pair)
        }
        solver = _core.Solver(self.rules, pair, kept | mapped | images)

        def report() -> None:
            self.bar.update(done + int(self._positions(pair) * _share_done(solver.progress())))

        _run_waves(solver, self.threads, report, release)
        for layer, image in images.items():
            layers.seal(image, self.rules, layer)
        return images, solver.residual(), solver.progress()


def _share_done(sweeps: float) -> float:
    """An estimate: in step with the sweeps at first, and never quite 1."""
    share = sweeps / USUAL_SWEEPS
    return share if share < 0.8 else 1 - 0.2 * math.exp((0.8 - share) / 0.2)


def _run_waves(
    solver: _core.Solver, threads: int, report: Callable[[], None], leave_band: Callable[[], None]
) -> None:
    from concurrent import futures

    next_report, band = 0.0, solver.band()
    with futures.ThreadPoolExecutor(threads, "senet") as pool:
        try:
            running: set[futures.Future[None]] = set()
            while running or (rows := solver.next_wave()):
                if band != solver.band():
                    band = solver.band()
                    leave_band()
                if running:
                    ended, running = futures.wait(running, machine.WAKE_SECONDS)
                    for future in ended:
                        future.result()
                elif rows < SHARED_WAVE_ROWS:
                    solver.work()
                else:
                    helpers = min(threads, 1 + rows // SHARED_WAVE_ROWS)
                    running = {pool.submit(solver.work) for _ in range(helpers)}
                if time.monotonic() >= next_report:
                    report()
                    next_report = time.monotonic() + machine.WAKE_SECONDS
        finally:
            solver.cancel()
