"""Plays a file of recorded hands through our rules, and prints one line for each."""

import codecs
import json
from collections.abc import Iterator
from pathlib import Path

from rakeless_table.phh.reading import BadHistory, read_histories
from rakeless_table.phh.replay import replay


def replay_and_report(file: Path, *, as_json: bool) -> bool:
    all_played = True
    for number, result in enumerate(_results(file), start=1):
        if isinstance(result, str):
            all_played = False
            print(json.dumps({"error": result}) if as_json else f"{number}: error: {result}")
        else:
            stacks = " ".join(map(str, result))
            print(json.dumps({"finishing_stacks": result}) if as_json else f"{number}: {stacks}")
    return all_played


def _results(file: Path) -> Iterator[list[int] | str]:
    """Each hand's finishing stacks, or what is wrong with it."""
    try:
        histories = list(read_histories(_decode(file.read_bytes())))
    except OSError as error:
        yield f"cannot read {file}: {error.strerror}"
        return
    if not histories:
        yield f"{file} has no hands in it"
    for history in histories:
        try:
            yield str(history) if isinstance(history, BadHistory) else replay(history)
        except BadHistory as error:
            yield str(error)


def _decode(data: bytes) -> str:
    """Only names and comments can be anything but ASCII, so a wrong guess changes no result."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
