import json
import tomllib

import pytest
from typer.testing import CliRunner

from rakeless_cli.main import app
from tests.support.outside import reference_file

HAND = """\
variant = 'NT'
antes = [0, 0]
blinds_or_straddles = [5, 10]
min_bet = 10
starting_stacks = [100, 100]
actions = ['d dh p1 AcAd', 'd dh p2 KcKd', 'p2 f']
players = ['Zoë', 'Bob']
"""
RESULT = {"finishing_stacks": [105, 95]}


def replay(path):
    done = CliRunner().invoke(app, ["replay", str(path), "--json"], catch_exceptions=False)
    return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(("name", "count"), [("pluribus", 1500), ("sidepots", 1000)])
def test_every_reference_hand_reaches_its_recorded_stacks(name, count):
    path = reference_file(f"holdem/{name}.phhs")
    recorded = [
        {"finishing_stacks": hand.get("_integer_finishing_stacks", hand["finishing_stacks"])}
        for hand in tomllib.loads(path.read_text()).values()
    ]
    assert len(recorded) == count
    assert replay(path) == (0, recorded)


def test_each_hand_gets_a_line_in_order_and_one_failure_sets_the_exit_status(tmp_path):
    path = tmp_path / "hands.phhs"
    path.write_text(f"[10]\n{HAND}[9]\n{HAND.replace('p2 f', 'p1 f')}[8]\n{HAND}")
    assert replay(path) == (1, [RESULT, {"error": "action 3, 'p1 f': it is p2's turn"}, RESULT])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_are_read_however_an_editor_saved_them(tmp_path, encoding, newline):
    path = tmp_path / "hand.phh"
    path.write_text(HAND, encoding, newline=newline)
    assert replay(path) == (0, [RESULT])


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "cannot read"), (b"", "has no hands"), (b"\x89PNG\r\n\0\0", "not valid PHH")],
)
def test_a_file_with_no_hands_in_it_is_an_error(tmp_path, content, complaint):
    path = tmp_path / "hand.phh"
    if content is not None:
        path.write_bytes(content)
    status, (line,) = replay(path)
    assert (status, complaint in line["error"]) == (1, True)
