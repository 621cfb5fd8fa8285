"""A small game for the tests of saves, and conditions that a disk can be in."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import run_json

RULES = """
    ruleset Trek:
      players: 1 to 2
    kind trait:
      bonus: number = 0
    trait Brave:
      modify stride by 1
    kind stone
    each player has:
      traits: holds list of trait = [Brave]
      miles = 0
      bag: zone of stone
      let stride = 1
    start at Journey
    phase Journey:
      for each leg in numbers(1, 20):
        run Road
        say "Leg {leg} is done"
      end the game
    phase Road:
      action Walk by any player:
        let pace = ask_number("How fast?", at_least: 1, at_most: 3, default: 1)
        add pace * actor.stride + roll d6 to actor.miles
        move (new stone(name: "{actor.miles}")) to actor.bag
        shuffle actor.bag
      action Camp:
        finish
    """


def auto(rules, save, *more):
    return run_json("play", rules, "--save", save, "--auto", "--seed", 7, *more)


def game_in(save):
    """The number of answers and the state, as `play` reports them."""
    result = run_json("play", save, "--steps", 0)
    return result["answers"], result["state"]


@contextmanager
def full_disk(room=0):
    """No file of this process can grow past `room` bytes."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def public_folder():
    """One that `read_only` can still reach after giving up root."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@contextmanager
def read_only(folder):
    if not hasattr(os, "geteuid"):
        pytest.skip("this system has no permissions of that sort")
    is_root = os.geteuid() == 0
    folder.chmod(0o555)
    if is_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)
        folder.chmod(0o755)
