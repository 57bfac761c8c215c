"""What a solve needs, and whether this machine has it."""

from dataclasses import dataclass

from senet._base.machine import free_memory
from senet._core import MAX_SOLVED_PIECES, Rules
from senet._exact import layers
from senet._exact.folder import Folder
from senet._exact.layers import Layer, size_text

ROW_STATE_BYTES = 3
# See csrc/engine/solve/solver.c. A band of a large layer reads under a tenth of the smaller layers,
# and the system maps some more around that.
LARGE_ROWS = 1 << 22
BAND_INPUT_SHARE = 1 / 8
# See csrc/engine/solve/general/move_lists.h. A row has about one move a roll and piece.
MOVE_BYTES = 8
RETURN_SPREAD = 1.6


@dataclass(frozen=True)
class Needs:
    pairs: list[Layer]  # still to solve, in order; each stands for its reverse too
    positions: int  # in the whole table
    memory: int
    disk: int

    def __str__(self) -> str:
        disk = f" and {size_text(self.disk)} of disk" if self.disk else ""
        return f"{self.positions:,} positions; needs {size_text(self.memory)} of memory{disk}"


def check_solvable(rules: Rules) -> None:
    if rules.pieces > MAX_SOLVED_PIECES:
        positions = layers.position_count(rules, *layers.all_layers(rules.pieces))
        raise ValueError(
            f"{rules.pieces} pieces a side make {positions:,} positions, which would need"
            f" {size_text(2 * positions)} of disk and nearly as much memory. The solver takes up to"
            f" {MAX_SOLVED_PIECES} pieces: give the rules pieces={MAX_SOLVED_PIECES} or fewer"
        )


def working_bytes(rules: Rules, pair: Layer) -> int:
    """What the solver holds beside the values. For lists of moves this is a generous estimate."""
    per_row = ROW_STATE_BYTES
    if not rules._is_classic:
        moves = (
            len(rules.rolls)
            * (sum(pair) + 1)
            * (RETURN_SPREAD if rules.end_houses == "return" else 1)
        )
        per_row += int(MOVE_BYTES * (1 + len(layers.pair_of(pair)) * (1 + moves)))
    return per_row * layers.row_count(rules, pair)


def input_bytes(rules: Rules, pair: Layer) -> int:
    """How much of the smaller layers is in memory at once, if they are mapped from a folder."""
    in_bands = rules._is_classic and layers.row_count(rules, pair) >= LARGE_ROWS
    share = BAND_INPUT_SHARE if in_bands else 1
    return int(share * layers.byte_count(rules, *layers.inputs_of(pair)))


def needs_of(rules: Rules, folder: Folder | None) -> Needs:
    every = layers.all_layers(rules.pieces)
    missing = folder.missing() if folder else every
    pairs = list(dict.fromkeys(layers.pair_of(layer)[0] for layer in missing))

    def memory(pair: Layer) -> int:
        held = layers.byte_count(rules, *(layers.pair_of(pair) if folder else every))
        return held + (input_bytes(rules, pair) if folder else 0) + working_bytes(rules, pair)

    written = [layer for pair in pairs for layer in layers.pair_of(pair)] if folder else []
    return Needs(
        pairs,
        positions=layers.position_count(rules, *every),
        memory=max(map(memory, pairs), default=0),
        disk=layers.byte_count(rules, *written),
    )


def check_fit(needs: Needs, folder: Folder | None) -> None:
    if needs.memory > (free := free_memory()):
        advice = "" if folder else ". With a path, only the layers in use are in memory"
        raise MemoryError(
            f"this solve needs {size_text(needs.memory)} of memory, and only {size_text(free)}"
            f" is free{advice}"
        )
    if folder:
        folder.check_room(needs.disk)
