"""Where a media source really is, worked out from the cursor that OBS reports.

The cursor is the end of the newest frame or sound packet decoded, and OBS decodes one ahead.
So it moves in steps, one to two of them in front of what is on screen. Straight after a seek
while paused it is the end of the keyframe shown, or 0 for a file with no picture.
"""

import math

import attrs

from scenewright.domain.playback.steps import PLAYING, Report

USUAL_PACKET_MS = 1024 / 48
ROUNDING_MS = 2.0
"""A time this little before a frame means that frame."""
_COMMON_RATES = (120, 60, 50, 48, 30, 25, 24, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1)
_EDGE = 0.1


def frame_length(first_cursor_ms: int) -> float | None:
    """From the cursor after a seek to 0. None if the picture starts late and so spoils it."""
    unrounded_ms = first_cursor_ms + 0.5
    nearest = min((1000 / rate for rate in _COMMON_RATES), key=lambda ms: abs(ms - unrounded_ms))
    return nearest if abs(nearest - unrounded_ms) <= 1 else None


@attrs.define
class Playhead:
    frame_ms: float
    """For a file with no picture, the length of a sound packet."""
    speed_percent: int
    anchor_ms: float | None = 0.0
    """The start of any one frame. None for a file with no picture."""
    position_ms: float = 0.0
    at_s: float = 0.0
    moving: bool = False

    @property
    def step_ms(self) -> float:
        return max(self.frame_ms, USUAL_PACKET_MS)

    def media_ms(self, seconds: float) -> float:
        return seconds * self.speed_percent * 10

    def seconds(self, media_ms: float) -> float:
        return media_ms / (self.speed_percent * 10)

    def frame_at(self, time_ms: float) -> float:
        """The start of the frame that covers `time_ms`."""
        if self.anchor_ms is None:
            return time_ms
        frames = math.floor((time_ms + ROUNDING_MS - self.anchor_ms) / self.frame_ms)
        return max(0.0, self.anchor_ms + frames * self.frame_ms)

    def frame_from(self, time_ms: float) -> float:
        """The start of the first frame that begins at or after `time_ms`."""
        frame = self.frame_at(time_ms)
        return frame if frame >= time_ms - ROUNDING_MS else frame + self.frame_ms

    def shown(self, cursor_ms: int) -> float:
        """The frame on screen, for a source that played up to that cursor."""
        lead = self.step_ms * (1 if self.anchor_ms is None else 1.5)
        return max(0.0, self.frame_at(cursor_ms - lead))

    def place(self, position_ms: float, at_s: float) -> None:
        self.position_ms, self.at_s, self.moving = position_ms, at_s, True

    def follow(self, report: Report) -> float:
        """Run on to the report's time and agree with it. Returns how far that was off."""
        decoding = report.cursor_ms == 0  # As it reads in the middle of a seek.
        if self.moving and not decoding:
            self.position_ms += self.media_ms(report.at_s - self.at_s)
        expected = self.position_ms
        if report.cursor_ms:
            earliest = report.cursor_ms - (2 - _EDGE) * self.step_ms
            latest = report.cursor_ms - (1 + _EDGE) * self.step_ms
            self.position_ms = min(max(expected, earliest), latest)
        self.at_s, self.moving = report.at_s, report.state == PLAYING
        return self.position_ms - expected

    def notice_step(self, step_ms: int) -> None:
        """The cursor never moves by less than a long frame or packet, which corrects a guess."""
        if 0 < step_ms < self.frame_ms - ROUNDING_MS and self.frame_ms > 2 * USUAL_PACKET_MS:
            self.frame_ms = max(step_ms, USUAL_PACKET_MS)
