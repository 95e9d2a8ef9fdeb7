import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenewright.domain.editing.containers import container_of
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.safety.ffmpeg.command import parse_command, rendered, require_an_end
from scenewright.domain.safety.ffmpeg.filters import rules
from scenewright.domain.safety.ffmpeg.graph import Filter, graph_text, parse_graph
from scenewright.domain.safety.ffmpeg.option_table import FFMPEG_OPTIONS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def test_every_file_is_found_with_its_own_options() -> None:
    line = "-y -ss 1 -i a.mp4 -f mp4 -i b -map 0:v -metadata -i c.mkv -an -f null - -v error"

    command = parse_command(line.split())

    assert [(f.path, f.format, rendered(f.options)) for f in command.inputs] == [
        ("a.mp4", None, ["-ss", "1"]),
        ("b", "mov", []),
    ]
    assert [(f.path, f.format, rendered(f.options)) for f in command.outputs] == [
        ("c.mkv", None, ["-map", "0:v", "-metadata", "-i"]),
        (None, "null", ["-an"]),
    ]
    assert (command.has("y"), command.level) == (True, "error")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        *((f"-i {s}:x", f"{s}:x") for s in ("http", "concat", "file", "pipe", "data", "C")),
        ("-i ' HTTPS://localhost/a.mp4'", "HTTPS"),
        ("-i subfile,,start,0,:a.mp4", "subfile"),
        ("-i -", "Standard input"),
        ("rtmp://localhost/a.flv", "rtmp"),
        ("notes.txt", "notes.txt"),
        ("list.m3u8", "list.m3u8"),
        ("-f mp4 -", "standard output"),
        ("-f framemd5 a.mp4", "framemd5"),
        *((f"-f {f} -i a.mp4", f) for f in ("concat", "lavfi", "hls", "s16le", "rawvideo", "v4l2")),
        *((f"-f {f} a.mp4", f) for f in ("tee", "hls", "segment", "data", "ffmetadata")),
        ("-f tee", "tee"),
        ("-f:v tee a.mp4", "tee"),
        *(
            (f"{option} x", option)
            for option in [
                "-protocol_whitelist",
                "-format_whitelist",
                "-allowed_extensions",
                "-progress",
                "-report",
                "-attach",
                "-vstats_file",
                "-dump_attachment:t",
                "-filter_script",
                "-filter_complex_script",
                "-/vf",
                "-fpre",
                "-sdp_file",
                "-enable_drefs",
                "-autorotate",
                "-init_hw_device",
                "-safe",
                "--",
                "-an:zz",
                "-VF",
                "-i:0",
            ]
        ),
        ("-x264-params crf=1:dump-yuv=x", "dump-yuv"),
        ("-x265-params csv=x", "csv"),
        ("""-x264opts "crf='1:stats=x'" """, "crf="),
        ("-bsf:v trace_headers", "trace_headers"),
        ("-noautorotate -metadata -report", "-report"),
        ("-pattern_type glob", "glob"),
        ("-c:v 'a b'", "a b"),
        ("-ss", "lacks its value"),
    ],
)
def test_what_could_touch_anything_else_is_refused_by_name(line: str, named: str) -> None:
    with pytest.raises(InvalidArgument, match=re.escape(named)):
        parse_command(shlex.split(line))


@pytest.mark.parametrize(
    ("graph", "named"),
    [
        *(
            (f"null,{name}=x", name)
            for name in [
                "movie",
                "amovie",
                "subtitles",
                "ass",
                "sendcmd",
                "sofalizer",
                "signature",
                "lut3d",
                "frei0r",
                "zmq",
            ]
        ),
        ("m'ov'i\\e@a=x", "movie"),
        ("[a]null[b];[b] movie =x", "movie"),
        ("drawtext=textfile=x", "textfile"),
        ("drawtext='text=a:textfile=x'", "textfile"),
        ("drawtext=text=a:t\\extfile=x", "textfile"),
        ("drawtext=font.ttf:a:x", "key=value"),
        ("psnr=x", "key=value"),
        ("metadata=print:a:b:less:1:x", "key=value"),
        ("metadata=print:file=x", "file"),
        ("loudnorm=stats_file=x", "stats_file"),
        ("curves=plot=x", "plot"),
        ("scale=/w=x", "/w"),
        ("scale='/w'=x", "/w"),
        ("scale=w=1:2", "no name"),
        ("drawtext=text=it's", "never closed"),
    ],
)
def test_filters_that_touch_files_are_refused_however_they_are_spelled(
    graph: str, named: str
) -> None:
    with pytest.raises(InvalidArgument, match=re.escape(named)):
        parse_graph(graph)


def test_no_allowed_filter_option_names_a_file_but_the_font() -> None:
    suspects = {
        (name, key)
        for name, rule in rules().items()
        for key in rule.keys
        if re.search("file|path|url|model|plot|kdtree", key)
    }

    assert suspects == {("drawtext", "fontfile")}


def test_ffprobe_has_its_own_options_and_no_output() -> None:
    command = parse_command(["-of", "json", "a.mp4", "-show_streams"], ffprobe=True)

    assert rendered(command.inputs[0].options) == ["-of", "json", "-show_streams"]
    for line in ("-o x.json a.mp4", "a.mp4 -f lavfi", "-f concat a.mp4", "a.mp4 b.mp4"):
        with pytest.raises(InvalidArgument):
            parse_command(line.split(), ffprobe=True)


@pytest.mark.parametrize(
    "line", ["-loop 1 -i a.png", "-stream_loop -1 -i a.mp4", "-lavfi testsrc2", "-i a.wav -af apad"]
)
def test_an_endless_source_needs_an_end(line: str) -> None:
    require_an_end(parse_command([*line.split(), "-t", "1", "b.mp4"]))
    with pytest.raises(InvalidArgument, match="never ends"):
        require_an_end(parse_command([*line.split(), "b.mp4"]))


def test_oversized_arguments_are_refused() -> None:
    with pytest.raises(InvalidArgument, match="at most"):
        parse_command(["-vf", "null," * 50_000])


@seeded
@given(st.text(st.sampled_from("ab=:,;[]'\\ \t\n/%@\u5b57")))
def test_any_text_stays_one_value_of_one_filter(text: str) -> None:
    graph = (Filter("drawtext", (("text", text),), separator=","), Filter("pan", ((None, text),)))

    assert parse_graph(graph_text(graph)) == graph


_GRAPH_PIECES = st.sampled_from(
    [
        *"=:,;'\\ /",
        "[a]",
        "@i",
        "drawtext=",
        "scale=",
        "psnr",
        "null",
        "movie",
        "text=",
        "textfile=",
        "w=",
        "1",
    ]
)


@settings(seeded, max_examples=1000)
@given(
    st.lists(_GRAPH_PIECES, max_size=8).map("".join),
    st.sampled_from(["", "drawtext=text=", "scale="]),
)
def test_an_accepted_graph_is_allowed_and_survives_rewriting(rest: str, start: str) -> None:
    try:
        graph = parse_graph(start + rest)
    except InvalidArgument:
        return
    assert parse_graph(graph_text(graph)) == graph
    for item in graph:
        assert {key for key, _ in item.arguments} <= {None, *rules()[item.name].keys}


_WORDS = st.sampled_from(
    [
        "-i",
        "-i",
        "-f",
        "-an",
        "-y",
        "-c:v",
        "-t",
        "-vf",
        "-metadata",
        "-",
        "--",
        "-progress",
        "a.mp4",
        "b.wav",
        "x.txt",
        "tcp:x",
        "null",
        "tee",
        "1",
        "copy",
    ]
)


@settings(seeded, max_examples=1000)
@given(st.lists(_WORDS | st.text(max_size=4), max_size=7))
def test_an_accepted_command_leaves_no_word_that_ffmpeg_could_take_for_a_file(
    args: list[str],
) -> None:
    try:
        command = parse_command(args)
    except InvalidArgument:
        return
    words = iter(rendered(list(command.options)))
    for word in words:
        assert word.startswith("-")
        if FFMPEG_OPTIONS[word[1:].partition(":")[0]] is not None:
            assert next(words, None) is not None
    for output in command.outputs:
        assert output.format == "null" if output.path is None else container_of(output.path)
    assert not any(
        str(file.path).startswith("tcp:") for file in (*command.inputs, *command.outputs)
    )
