"""Edit OBS Studio scenes, play media and run ffmpeg, from an MCP client or a script."""

__version__ = "0.1.0"
