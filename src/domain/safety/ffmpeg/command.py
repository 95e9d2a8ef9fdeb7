"""Raw ffmpeg and ffprobe arguments, parsed against the allowlist so that every file is found."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scenewright.domain.editing.containers import container_of
from scenewright.domain.errors import InvalidArgument, Refused, quoted, suggestion
from scenewright.domain.safety.ffmpeg import option_table as table
from scenewright.domain.safety.ffmpeg.graph import Graph, graph_text, parse_graph
from scenewright.domain.safety.ffmpeg.inputs import DEMUXERS
from scenewright.domain.safety.paths import require_plain_path

MOST_CHARACTERS = 200_000

_OPTION = re.compile(r"-([\w-]+)((?::(?:[vVasdtgcp]|\d+))*)", re.ASCII)
_CODEC_PARAMETER = re.compile(r"([\w-]+)(=[\w.,()+-]+)?", re.ASCII)
_NOWHERE = ("-", "/dev/null", "NUL", "nul")
_DEMUXER_ALIASES = {"mp4": "mov", "m4a": "mov", "webm": "matroska"}
_LEVELS = ("error", "warning", "info", "verbose", "debug")
_HANDLED_BY_US = ("y", "n", "v", "loglevel", "stats", "nostats", "passlogfile")
_GENERATOR = re.compile(r"color|gradients|sine|smpte\w+|\w+src2?")
_ENDING_OPTIONS = ("t", "to", "frames", "vframes", "aframes", "shortest", "fs")
_ENDING_KEYS = ("shortest", "duration", "d", "end", "end_frame", "end_sample", "eof_action")


class Option(NamedTuple):
    name: str
    specifier: str = ""
    value: str | None = None
    graph: Graph = ()

    @property
    def filters_video(self) -> bool:
        return (self.name, self.specifier) in (("vf", ""), ("filter", ":v"))


class File(NamedTuple):
    path: str | None
    """None for an output that is only measured or discarded."""
    format: str | None
    options: tuple[Option, ...]


class Command(NamedTuple):
    inputs: tuple[File, ...] = ()
    outputs: tuple[File, ...] = ()
    trailing: tuple[Option, ...] = ()

    @property
    def options(self) -> Iterator[Option]:
        for file in (*self.inputs, *self.outputs):
            yield from file.options
        yield from self.trailing

    def has(self, *names: str) -> bool:
        return any(option.name in names for option in self.options)

    def value(self, *names: str) -> str | None:
        """That of the last of these options."""
        values = [option.value for option in self.options if option.name in names]
        return values[-1] if values else None

    @property
    def level(self) -> str | None:
        """The log level asked for, but never so low that a failure has no stated cause."""
        if (asked := self.value("v", "loglevel")) is None:
            return None
        word = asked.rpartition("+")[2]
        if word.isdecimal():
            return _LEVELS[min(max(int(word[:3]) // 8 - 2, 0), len(_LEVELS) - 1)]
        return word if word in _LEVELS else "error"

    @property
    def video_codec(self) -> str | None:
        spellings = ("c", "codec", "vcodec", "c:v", "codec:v", "c:v:0")
        chosen = [o.value for o in self.trailing if o.name + o.specifier in spellings]
        return chosen[-1] if chosen else None

    @property
    def pass_number(self) -> str | None:
        in_parameters = re.search(r"\bpass=(\d)", self.value("x265-params") or "")
        return self.value("pass") or (in_parameters[1] if in_parameters else None)


def parse_command(args: Sequence[str], *, ffprobe: bool = False) -> Command:
    """Raises `InvalidArgument` for anything that is not known to be safe, naming it."""
    if sum(map(len, args)) > MOST_CHARACTERS:
        raise InvalidArgument(f"The arguments may hold at most {MOST_CHARACTERS} characters.")
    allowed = table.FFPROBE_OPTIONS if ffprobe else table.FFMPEG_OPTIONS
    inputs, outputs = [], []
    pending: list[Option] = []
    words = iter(args)
    for word in words:
        if word != "-i" and word != "-" and word.startswith("-"):
            pending.append(_option(word, words, allowed))
            continue
        if word == "-i" or ffprobe:
            inputs.append(_input(_value_of(word, words) if word == "-i" else word, pending))
        else:
            outputs.append(_output(word, pending))
        pending = []
    if ffprobe and inputs:  # It has one input, and the order of its options means nothing.
        if len(inputs) > 1:
            raise InvalidArgument("ffprobe reads one file at a time.")
        only = inputs[0]
        forced = [Option("f", "", only.format)] if only.format else []
        return Command((_input(only.path or "", [*forced, *only.options, *pending]),))
    for option in pending:
        if option.name == "f" and option.value not in table.MUXERS:
            raise _unknown_muxer(option.value or "")
    return Command(tuple(inputs), tuple(outputs), tuple(pending))


def rendered(options: Sequence[Option], font: Callable[[str], str] = str) -> list[str]:
    words = []
    for option in options:
        if option.name not in _HANDLED_BY_US:
            words.append(f"-{option.name}{option.specifier}")
            if option.value is not None:
                words.append(graph_text(option.graph, font) if option.graph else option.value)
    return words


def require_an_end(command: Command) -> None:
    """A loop or a generator that nothing stops would fill the disk, making progress all along."""
    filters = [item for option in command.options for item in option.graph]
    endless = [item.name for item in filters if _GENERATOR.fullmatch(item.name)]
    endless += [item.name for item in filters if item.name == "apad" and not item.arguments]
    endless += [
        f"-{option.name} {option.value}"
        for file in command.inputs
        for option in file.options
        if (option.name, option.value) in (("loop", "1"), ("stream_loop", "-1"))
    ]
    ends = command.has(*_ENDING_OPTIONS) or any(
        item.name in ("trim", "atrim") or any(key in _ENDING_KEYS for key, _ in item.arguments)
        for item in filters
    )
    if endless and not ends:
        raise InvalidArgument(f"{endless[0]} never ends. Add -t SECONDS, -frames or -shortest.")


def _value_of(word: str, words: Iterator[str]) -> str:
    if (value := next(words, None)) is None:
        raise InvalidArgument(f"The option {word} lacks its value.")
    return value


def _option(word: str, words: Iterator[str], allowed: dict[str, str | None]) -> Option:
    parts = _OPTION.fullmatch(word)
    if not parts or parts[1] not in allowed:
        names = (f"-{name}" for name in allowed)
        raise Refused(
            f"The option {quoted(word)} is not allowed. {suggestion(word, names, 'Allowed')}"
        )
    name, specifier = parts.groups()
    if (pattern := allowed[name]) is None:
        return Option(name, specifier)
    value = _value_of(word, words)
    # ffmpeg looks for -report in a first, looser pass, which can take a value for an option.
    if value.startswith("-report"):
        raise Refused(f"The value {quoted(value)} is not allowed for {word}.")
    if pattern == table.GRAPH:
        return Option(name, specifier, value, parse_graph(value))
    if pattern == table.CODEC_PARAMETERS:
        for parameter in value.split(":"):
            key = _CODEC_PARAMETER.fullmatch(parameter)
            if not key or key[1].replace("_", "-") not in table.CODEC_KEYS.split():
                raise Refused(f"The parameter {quoted(parameter)} of {word} is not allowed.")
    elif not re.fullmatch(pattern, value, re.ASCII) or (name == "f" and specifier):
        raise Refused(f"The value {quoted(value)} is not allowed for {word}.")
    return Option(name, specifier, value)


def _split_format(options: Sequence[Option]) -> tuple[str | None, tuple[Option, ...]]:
    formats = [option.value for option in options if option.name == "f"]
    return formats[-1] if formats else None, tuple(o for o in options if o.name != "f")


def _input(path: str, pending: Sequence[Option]) -> File:
    demuxer, options = _split_format(pending)
    demuxer = _DEMUXER_ALIASES.get(demuxer or "", demuxer)
    if demuxer not in (None, "image2", *DEMUXERS):
        hint = {
            "concat": "Use the concat action.",
            "lavfi": "Put sources such as color and sine in -filter_complex.",
        }.get(demuxer or "", "Leave out -f: the content decides.")
        raise Refused(f"The input format {quoted(demuxer or '')} is not allowed. {hint}")
    if path == "-":
        raise Refused("Standard input is closed. Name a file.")
    require_plain_path(path)
    return File(path, demuxer, options)


def _unknown_muxer(muxer: str) -> Refused:
    hint = suggestion(muxer, table.MUXERS, "Formats")
    return Refused(f"The output format {quoted(muxer)} is not allowed. {hint}")


def _output(path: str, pending: Sequence[Option]) -> File:
    muxer, options = _split_format(pending)
    if muxer is not None and muxer not in (*table.MUXERS, *table.REPORT_MUXERS):
        raise _unknown_muxer(muxer)
    if path in _NOWHERE:
        if path == "-" and muxer not in table.REPORT_MUXERS:
            raise Refused("Media cannot go to standard output. Name a file, or use -f null -.")
        return File(None, muxer if path == "-" else "null", options)
    require_plain_path(path)
    if muxer in table.REPORT_MUXERS:
        raise Refused(f"-f {muxer} writes no media, so its output must be -, not {quoted(path)}.")
    container_of(path)
    return File(path, muxer, options)
