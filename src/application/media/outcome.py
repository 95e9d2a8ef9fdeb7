"""What the actions that run ffmpeg reply with."""

from typing import Annotated

from scenewright.application.declaration import INLINE, declared
from scenewright.domain.editing.media import Media, Stream


@declared
class StreamSummary:
    index: int
    codec_type: str
    codec_name: str
    width: int | None = None
    height: int | None = None
    rotation: int | None = None
    channels: int | None = None
    sample_rate: int | None = None


@declared
class Output:
    path: str
    size: int
    duration: float | None = None
    streams: list[StreamSummary]
    files: int | None = None
    """Of a numbered sequence."""


@declared
class Run:
    exit_code: int | None
    signal: str | None
    stdout: str
    stderr: str
    duration_ms: int
    timed_out: bool


@declared
class Outcome:
    error: str | None = None
    output: Output | None = None
    dropped: list[str] | None = None
    warnings: list[str] | None = None
    run: Annotated[Run | None, INLINE] = None

    @property
    def failed(self) -> bool:
        return self.error is not None


def summary_of(media: Media, path: str) -> Output:
    streams = [_stream_summary(stream) for stream in media.streams]
    return Output(path=path, size=media.size, duration=media.duration, streams=streams)


def _stream_summary(stream: Stream) -> StreamSummary:
    return StreamSummary(
        index=stream.number,
        codec_type=stream.kind,
        codec_name=stream.codec,
        width=stream.width or None,
        height=stream.height or None,
        rotation=stream.rotation or None,
        channels=stream.channels or None,
        sample_rate=stream.sample_rate or None,
    )
