"""The obs-websocket versions in which things arrived."""

UUIDS = (5, 4)  # OBS 30.1
CROP_TO_BOUNDS = (5, 5)  # OBS 30.2
UNPADDED_SCREENSHOTS = (5, 5)
ROWS_WATCH_SOURCES = (5, 5)
PROMPT_RECONNECT = (5, 5)  # Not in OBS 29.0; those between are untried.
