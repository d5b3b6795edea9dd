"""`fastcore xo`."""

import math
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
from click.core import ParameterSource
from numpy.typing import NDArray

from fastcore import board
from fastcore.cli import terminal
from fastcore.cli.console import print_table, printable
from fastcore.cli.outputs import Outputs
from fastcore.cli.streams import OutputPath, named
from fastcore.cli.timing import DemoRow, median_seconds
from fastcore.cli.xo import measuring, playing, sender
from fastcore.runtime.checks import integer, seconds
from fastcore.runtime.pictures import check_picture, save_picture

_CTRL_P, _CTRL_Q = b"\x10", b"\x11"
_CHUNK = 1 << 16
# The options that each mode has no use for. Watching is the mode with no option of its own.
_UNUSED = {
    "--play": ("--iterations", "--timeout", "--delay", "--output"),
    "--measure": (
        "--second", "--seconds", "-k", "--gravity", "--iterations", "--timeout", "--seed", "--delay"
    ),
    None: ("--second", "--seconds", "--output"),
}  # fmt: skip


@click.command("xo", context_settings={"show_default": True})
@click.option(
    "--play",
    type=click.Choice(list(playing.GAMES), case_sensitive=False),
    is_flag=False,
    flag_value="noughts",
    help="Play against the computer: by default, noughts and crosses.",
)
@click.option("--second", is_flag=True, help="With --play, let the computer start.")
@click.option("--seconds", "thinking", default=1.0, help="With --play, its time for each move.")
@click.option("--rows", type=int, help="The board's height.  [default: 4, or that of --play]")
@click.option("--cols", type=int, help="The board's width.  [default: 4, or that of --play]")
@click.option("-k", type=int, help="How many in a row win.  [default: 3, or that of --play]")
@click.option("--gravity", is_flag=True, help="Stones fall to the bottom, as in Connect Four.")
@click.option("--iterations", default=1000, help="To watch: random games for each MCTS move.")
@click.option("--timeout", default=10.0, help="To watch: the most seconds for a solver's move.")
@click.option("--seed", default=0, help="Chooses the games.")
@click.option("--delay", default=0.4, help="To watch: seconds between moves, on a terminal.")
@click.option("--measure", is_flag=True, help="Time text and packed frames over the pipe instead.")
@click.option(
    "-o",
    "--output",
    type=OutputPath(".png"),
    help="Where --measure saves its plot.  [default: xo-pipe.png]",
)
def command(
    play: str | None,
    second: bool,
    thinking: float,
    rows: int | None,
    cols: int | None,
    k: int | None,
    gravity: bool,
    iterations: int,
    timeout: float,
    seed: int,
    delay: float,
    measure: bool,
    output: Path | None,
) -> None:
    """Play k in a row, or watch MCTS play the exact solver.

    While you watch, a child process plays, and sends packed boards through a pipe. Ctrl-P pauses
    the display and Ctrl-Q quits. Without a terminal, one game is printed.
    """
    if play and measure:
        raise ValueError("choose one of --play and --measure")
    _refuse_unused("--play" if play else "--measure" if measure else None)
    usual = playing.GAMES[play] if play else board.Game()
    game = board.Game(
        usual.rows if rows is None else rows,
        usual.cols if cols is None else cols,
        1 if measure else usual.k if k is None else k,
        gravity=gravity or usual.gravity,
    )
    players = {
        "rules": asdict(game),
        "iterations": integer("--iterations", iterations, low=1, high=2**31 - 1),
        "timeout": seconds("--timeout", timeout),
        "seed": seed,
    }
    if not 0 <= delay <= 3600:
        raise ValueError(f"--delay must be 0 to 3600 seconds, not {delay}")
    if measure:
        _measure(game.shape, output or Path("xo-pipe.png"))
    elif play:
        playing.play(game, second=second, seconds=seconds("--seconds", thinking), seed=seed)
    elif terminal.is_interactive():
        games = sender.running("play", games=None, delay=delay, **players)
        with terminal.full_screen(), games as child:
            _watch(Match(game), child)
    else:
        with sender.running("play", games=1, delay=0, **players) as child:
            _print_game(Match(game), child)


def _refuse_unused(mode: str | None) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        name, source = option.opts[-1], context.get_parameter_source(option.name or "")
        if name not in _UNUSED[mode] or source is not ParameterSource.COMMANDLINE:
            continue
        if mode:
            raise ValueError(f"{name} does nothing with {mode}; leave it out")
        if name == "--output":
            raise ValueError("--output is for the plot; add --measure")
        other = ", or limit the solver with --timeout" * (name == "--seconds")
        raise ValueError(f"{name} is for a game of your own; add --play{other}")


class Match:
    """What the parent knows from the frames so far."""

    def __init__(self, game: board.Game) -> None:
        self.game, self.number, self.outcome = game, 0, 0
        self.cells = np.zeros(game.shape, np.uint8)
        self.results: Counter[str] = Counter()

    def add(self, frame: NDArray[np.uint8]) -> None:
        self.number += self.outcome != 0
        self.cells = board.unpack(frame, self.game.shape)
        self.outcome = int(self.game.winner(frame))
        if self.outcome:
            self.results["draws" if self.outcome == 3 else self._player(self.outcome)] += 1

    def heading(self) -> str:
        return (
            f"Game {self.number + 1:,}, {self.game.k} in a row: "
            f"O is {self._player(2)}, X is {self._player(1)}"
        )

    def verdict(self) -> str:
        if self.outcome in (1, 2):
            return f"{' XO'[self.outcome]} ({self._player(self.outcome)}) wins."
        return "A draw." if self.outcome else ""

    def screen(self, *, paused: bool) -> str:
        score = ", ".join(f"{name} {self.results[name]:,}" for name in ("MCTS", "solver", "draws"))
        keys = "Paused. Ctrl-P resumes" if paused else "Ctrl-P pauses"
        lines = board.to_text(self.cells).split("\n")[1:]
        if len(lines) + 4 > shutil.get_terminal_size().lines:
            lines = lines[1:-1:2]  # Without the dashes, a tall board fits.
        return "\n".join([self.heading(), *lines, self.verdict(), score, f"{keys}, Ctrl-Q quits."])

    def _player(self, side: int) -> str:
        return "MCTS" if side == sender.mcts_plays(self.number) else "solver"


def _print_game(match: Match, child: sender.Child) -> None:
    click.echo(match.heading(), nl=False)
    chunks = iter(lambda: child.frames.read(_CHUNK), b"")
    for frames in board.split_frames(chunks, match.game.shape):
        for frame in frames:
            match.add(frame)
            click.echo(board.to_text(match.cells).removesuffix("\n"), nl=False)
    click.echo()
    child.check()
    click.echo(f"\n{match.verdict()}")


def _watch(match: Match, child: sender.Child) -> None:
    """Draw the latest board until Ctrl-Q. The games go on while the display is paused."""

    def chunks() -> Iterator[bytes]:
        """Empty when only a key has come."""
        while True:
            if child.frames not in terminal.wait_for([sys.stdin, child.frames]):
                yield b""
            elif chunk := child.frames.read(_CHUNK):
                yield chunk
            else:
                return

    paused = False
    terminal.show(match.screen(paused=paused))
    for frames in board.split_frames(chunks(), match.game.shape):
        keys = terminal.read_keys(0)
        if _CTRL_Q in keys:
            return
        toggled = keys.count(_CTRL_P) % 2 == 1
        paused ^= toggled
        for frame in frames:
            match.add(frame)
        if toggled or not paused:
            terminal.show(match.screen(paused=paused))
    child.check()


def _measure(shape: tuple[int, int], plot_path: Path) -> None:
    from fastcore.cli.xo.pictures import PLOT_SIZE, plot

    outputs = Outputs([plot_path], lambda path: check_picture(path, PLOT_SIZE))
    results = measuring.measure(shape)
    with outputs.saved(lambda path: save_picture(plot(results), path)) as written:
        _report(results)
        if written:
            click.echo(f"The plot is in {printable(named(plot_path))}")


def _report(results: list[measuring.Series]) -> None:
    summaries = [series.summary() for series in results]
    print_table(
        ["Frames", *(series.form for series in results)],
        [
            ["Reads", *(series.mode for series in results)],
            ["Bytes a frame", *(f"{series.frame_bytes:,}" for series in results)],
            *(
                [f"{name.capitalize()}, µs", *(f"{summary[name]:.2f}" for summary in summaries)]
                for name in summaries[0]
            ),
            ["In bulk, million/s", *(f"{series.bulk_rate / 1e6:,.2f}" for series in results)],
        ],
    )
    text, packed = results[:2]
    click.echo(
        f"\nTimes run from asking for one frame to having it, over {measuring.READS:,} reads "
        "less 5% at\neach end. The frames are made beforehand, so only the pipe is measured.\n\n"
        f"Packed frames take {text.frame_bytes / packed.frame_bytes:.3g} times fewer bytes. "
        f"With blocking reads, one takes\n{summaries[1]['median'] / summaries[0]['median']:.2f} "
        f"times as long as text, and in bulk {packed.bulk_rate / text.bulk_rate:.3g} times "
        "as many arrive a second."
    )


def demo(folder: Path) -> list[DemoRow]:
    from fastcore.cli.xo.pictures import filmstrip

    game = board.Game(4, 4, 4)
    positions = sender.positions(game, 0, iterations=10_000, seed=0, timeout=math.inf)
    save_picture(filmstrip(list(positions), across=8), folder / "xo.png")
    cells = np.random.default_rng(0).integers(0, 3, (1_000_000, 4, 4), np.uint8)
    packed = board.pack(cells)
    calls = [
        ("board.pack", "a million 4×4 boards", lambda: board.pack(cells)),
        ("Game.winner", "a million packed boards", lambda: game.winner(packed)),
        ("Game.solve", "4×4, 3 in a row", board.Game(4, 4, 3).solve),
        ("Game.mcts", "100,000 games of 4×4", game.mcts),
    ]
    return [DemoRow(kernel, work, median_seconds(call)) for kernel, work, call in calls]
