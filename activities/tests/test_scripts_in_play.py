"""Activities with scripts, played through the real engine and the real sandbox."""

import socket
import sys
from functools import cache

import pytest

from activities.engine import TurnFailed
from activities.tests.script_activities import Player, source_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def moves(board, mark):
    return {square: board[:square] + mark + board[square + 1 :] for square in range(9) if board[square] == "."}


@cache
def worth(board, mark):
    """1, 0 or -1 as `mark`, who has just moved, wins, draws or loses with best play."""
    if any(all(board[square] == mark for square in line) for line in LINES):
        return 1
    other = "O" if mark == "X" else "X"
    return -max((worth(after, other) for after in moves(board, other).values()), default=0)


def noughts_with_its_book():
    book, waiting = {}, ["." * 9]
    while waiting:
        for board in moves(waiting.pop(), "X").values():
            if board not in book and (replies := moves(board, "O")):
                value, square = max((worth(after, "O"), square) for square, after in replies.items())
                book[board] = {"reply": square, "with_best_play": "noughts win" if value else "the game is drawn"}
                waiting.append(replies[square])
    return source_of("noughts").replace("BOOK = {}", f"BOOK = {book}")


def test_a_25_kb_script_plays_a_game_and_draws_its_board():
    player = Player(noughts_with_its_book())
    assert len(player.activity.steps["game:move"].processing_script) > 25_000
    boards = []
    for square in "013":
        said = player.say(square)
        boards += player.pictures
    assert player.state.metadata["board"] == "XXOXO.O.."
    assert "Three noughts in a row." in said and player.state.step is None
    assert len({board.png for board in boards if board.standing}) == 3


def test_sympy_reads_a_players_text():
    player = Player(source_of("algebra"))
    assert "comes to 7." in player.say("x^2 + 6")
    with pytest.raises(TurnFailed, match="line 4: SympifyError"):
        player.say("x^2 + (")
    assert "agree everywhere" in player.say("6 + 5*x + x^2")


def test_text_that_sympy_evaluates_cannot_read_the_servers_files(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("42")
    with pytest.raises(TurnFailed, match="FileNotFoundError"):
        Player(source_of("algebra")).say(f"Integer(open('{secret}').read())")


def test_a_script_catches_a_failed_request_and_carries_on():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        player = Player(source_of("adviser").replace("LISTENER_PORT", str(listener.getsockname()[1])))
        assert "I take 3." in player.say("3")
    assert player.state.metadata["trouble"] == "ConnectionError"
