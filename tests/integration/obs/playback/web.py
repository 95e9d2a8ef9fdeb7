"""A loopback web server for one clip, which can seek, count its callers and stall."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _Handler(BaseHTTPRequestHandler):
    def log_request(self, *_):
        self.server.connections += 1

    def do_GET(self):
        data, gate = self.server.data, self.server.gate_at
        start = int(re.search(r"\d+", self.headers.get("Range", "0"))[0])
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", len(data) - start)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(data[start:gate])
            self.server.gate_open.wait()
            self.wfile.write(data[max(start, gate) :])


@contextmanager
def serving(path, gate_at=0):
    """With `gate_at`, the bytes from there on wait for `gate_open`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/{Path(path).name}"
        server.data, server.connections = Path(path).read_bytes(), 0
        server.gate_at, server.gate_open = gate_at, threading.Event()
        if not gate_at:
            server.gate_open.set()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.gate_open.set()
            server.shutdown()
