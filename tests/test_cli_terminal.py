"""The live views, driven through a pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess

import pytest
from cli_support import COMMAND, EXAMPLES, PATIENCE_SECONDS, command_without, environment, write

termios = pytest.importorskip("termios")

LEFT, RIGHT, HOME, END = "\x1b[D", "\x1b[C", "\x1b[H", "\x1b[F"
HIDE_CURSOR, SHOW_CURSOR, LINE_UP = "\x1b[?25l", "\x1b[?25h", "\x1b[1A"
BACKGROUND = re.compile(r"48;5;\d+")
THREE_PIECES = "s...........t\nooooooooooooo"


class Terminal:
    """A command in a terminal of 60 columns and 24 lines."""

    def __init__(self, words, command, settings):
        self._screen, device = os.openpty()
        termios.tcsetwinsize(device, (24, 60))
        self._settings = termios.tcgetattr(self._screen)
        self.process = subprocess.Popen(
            [*command, *map(str, words)],
            env=environment(**settings),
            stdin=device,
            stdout=device,
            stderr=device,
            # A test run in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(device)
        self._received = b""

    @property
    def output(self):
        return self._received.decode(errors="replace")

    @property
    def lines(self):
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self.output).splitlines()

    def _receive(self):
        assert select.select([self._screen], [], [], PATIENCE_SECONDS)[0], self.output
        try:
            chunk = os.read(self._screen, 1 << 16)
        except OSError:  # how Linux reports that the other end is closed
            return False
        self._received += chunk
        return bool(chunk)

    def expect(self, text, after=""):
        """Type `after`, and wait until `text` is printed."""
        earlier = len(self._received)
        os.write(self._screen, after.encode())
        while text.encode() not in self._received[earlier:]:
            assert self._receive(), self.output

    def finish(self):
        """Return the exit status, having checked that the terminal is as it was."""
        while self._receive():
            pass
        assert termios.tcgetattr(self._screen) == self._settings
        assert self.output.rfind(SHOW_CURSOR) >= self.output.rfind(HIDE_CURSOR)
        assert "Traceback" not in self.output
        return self.process.wait()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)


@pytest.fixture
def launch(request):
    def start(*words, command=COMMAND, **settings):
        terminal = Terminal(words, command, settings)
        request.addfinalizer(terminal.close)
        return terminal

    return start


def test_stepping_through_a_solution(launch, tmp_path):
    terminal = launch("tetromino", write(tmp_path, THREE_PIECES))
    terminal.expect("piece 3 of 3")
    assert any(line.startswith("trying") for line in terminal.lines)
    for key, shown in [(LEFT, 2), (HOME, 0), (LEFT, 0), (RIGHT, 1), (END, 3), ("ppn", 2)]:
        terminal.expect(f"piece {shown} of 3", after=key)
    terminal.expect("3 pieces\r\n", after="q")
    assert terminal.finish() == 0
    assert "S a a a a @ @ @ @       T " in terminal.lines
    assert "S a a a a b b b b c c c T " in terminal.lines
    final_row = next(line for line in terminal.output.splitlines() if "c " in line and "T " in line)
    assert len(set(BACKGROUND.findall(final_row))) == 5


@pytest.mark.parametrize("moment", ["trying", "piece 24 of 24"])
def test_ctrl_c_restores_the_terminal(launch, moment):
    terminal = launch("tetromino", EXAMPLES / "tetromino.txt")
    terminal.expect("trying")
    if moment != "trying":
        terminal.expect(moment, after=" ")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == 130


def test_q_during_the_search_goes_straight_to_the_result(launch):
    terminal = launch("tetromino", EXAMPLES / "tetromino.txt")
    terminal.expect("trying")
    terminal.expect("24 pieces\r\n", after="q")
    assert terminal.finish() == 0


def test_an_unsolved_board_does_not_wait(launch, tmp_path):
    terminal = launch("tetromino", write(tmp_path, "s....t"))
    assert terminal.finish() == 1
    assert "pieces do not fit" in terminal.lines[-1]


def test_json_in_a_terminal_does_not_draw_or_wait(launch, tmp_path):
    terminal = launch("tetromino", write(tmp_path, THREE_PIECES), "--json")
    assert terminal.finish() == 0
    assert len(json.loads(terminal.output)["pieces"]) == 3


def test_without_rich_the_result_is_printed_and_the_extra_named(launch, tmp_path):
    terminal = launch("tetromino", write(tmp_path, THREE_PIECES), command=command_without("rich"))
    assert terminal.finish() == 0
    assert "fastgrid[cli]" in terminal.lines[0]
    assert terminal.lines[1] == "3 pieces"


def test_watch_redraws_in_place(launch):
    terminal = launch("solve", EXAMPLES / "mud.txt", "--watch")
    assert terminal.finish() == 0
    assert LINE_UP in terminal.output
    assert len({line for line in terminal.lines if line.endswith("explored")}) > 1
    assert terminal.lines[-1] == "WWNNNEEN"


@pytest.mark.parametrize("ground", ["..", "19"], ids=["jumps", "tiles"])
def test_watch_shows_a_growing_area_whatever_a_node_is(launch, tmp_path, ground):
    walls = ["#" * 50 + ground * 5, ground * 5 + "#" * 50]
    rows = [walls[row % 20 == 0] if row in (10, 20, 30) else ground * 30 for row in range(41)]
    path = write(tmp_path, "\n".join(rows))
    terminal = launch("solve", path, "--start", "0,0", "--goal", "40,0", "--watch")
    assert terminal.finish() == 0
    counts = {int(n.replace(",", "")) for n in re.findall(r"([\d,]+) cells ex", terminal.output)}
    assert len(counts) >= 4
    assert max(counts) > 1000


def test_a_dumb_terminal_gets_the_last_picture_only(launch):
    terminal = launch("solve", EXAMPLES / "mud.txt", "--watch", TERM="dumb")
    assert terminal.finish() == 0
    assert "\x1b" not in terminal.output
    assert len(terminal.lines) == 5 + 2


@pytest.mark.parametrize("settings", [{}, {"NO_COLOR": "1"}], ids=["colour", "NO_COLOR"])
@pytest.mark.parametrize(("height", "width"), [(301, 200), (3, 1000), (1000, 1)])
def test_a_large_map_is_shrunk_to_fit(launch, tmp_path, height, width, settings):
    path = write(tmp_path, ("." * width + "\n") * height)
    ends = ["--start", "0,0", "--goal", f"{height - 1},{width - 1}"]
    terminal = launch("solve", path, *ends, "--show", **settings)
    assert terminal.finish() == 0
    directions, *picture, caption = terminal.lines
    assert len(directions) == height + width - 2
    assert len(picture) <= 20
    assert max(map(len, picture)) <= 60
    assert "shown at 1:" in caption
    if settings:
        assert "\x1b" not in terminal.output
        assert set("".join(picture)) - {"."} == set("A*B")
    else:
        assert len(set(re.findall(r"8;5;(\d+)", terminal.output))) >= 3


def test_scen_shows_a_progress_bar(launch):
    terminal = launch("scen", EXAMPLES / "yard.map.scen")
    assert terminal.finish() == 0
    assert "100%" in terminal.output
    assert terminal.lines[-2].startswith("4 of 4 queries agree")


def test_long_work_shows_its_stage_and_then_wipes_it(launch, tmp_path):
    os.mkfifo(tmp_path / "slow.txt")
    terminal = launch("field", tmp_path / "slow.txt", "-o", tmp_path / "out.npy")
    terminal.expect(" s, reading the map")
    (tmp_path / "slow.txt").write_text("A.B")
    assert terminal.finish() == 0
    assert re.search(r"\r +\r$", terminal.output)
