import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenewright.application.obs.source_files import spelled_as_before
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.safety.redaction import redact_settings, redact_text
from scenewright.domain.safety.settings import filter_settings, input_settings, new_filter
from scenewright.domain.safety.sources import path_in_file_url
from scenewright.domain.scenes.model import Source


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://admin:S3CRET@cam.test:554/main", "rtsp://[redacted]@cam.test:554/main"),
        ("rtsp://admin:S3/C@RET@cam.test/main", "rtsp://[redacted]@cam.test/main"),
        ("rtmp://live.test/app/S3CRET", "rtmp://live.test/app/[redacted]"),
        ("rtmps://live.test/S3CRET", "rtmps://live.test/[redacted]"),
        ("srt://host.test:9000?passphrase=S3CRET", "srt://host.test:9000?[redacted]"),
        ("https://alerts.test/box/a1b2c3d4e5f6a7/go", "https://alerts.test/box/[redacted]/go"),
        ("https://alerts.test/#S3CRET", "https://alerts.test/#[redacted]"),
        ("https://cdn.test/show/intro.mp4", "https://cdn.test/show/intro.mp4"),
        ("ws://127.0.0.1:4455", "ws://127.0.0.1:4455"),
    ],
)
def test_a_url_keeps_its_host_and_loses_its_secrets(url, shown):
    assert redact_text(f'Cannot open "{url}" now') == f'Cannot open "{shown}" now'
    assert redact_settings({"input": url}) == {"input": shown}


def test_secrets_are_found_by_key_and_at_any_depth():
    settings = {
        "password": "S3CRET",
        "stream_key": "S3CRET",
        "apiKey": "S3CRET",
        "auth": {"user": "S3CRET"},
        "playlist": [{"value": "http://u:S3CRET@host.test/a"}],
        "ffmpeg_options": "headers=S3CRET",
        "input": "rtmp://live.test/app/x playpath=S3CRET",
        "pipeline": "rtspsrc password=S3CRET",
    }
    plain = {
        "key_color": 5,
        "key_color_type": "green",
        "text": "https://shop.test/?code=SALE",
        "use_auth": True,
    }

    assert "S3CRET" not in str(redact_settings(settings))
    assert redact_settings(plain) == plain


@given(
    st.from_regex(r"[A-Za-z0-9!$&*+@/:_-]{0,12}", fullmatch=True),
    st.sampled_from(["rtsp", "http", "srt", "rtmp"]),
)
def test_no_password_survives(extra, scheme):
    assert "S3CRET" not in redact_text(f"{scheme}://user:S3CRET{extra}S3CRET@host.test/a?t=S3CRET")


@pytest.mark.parametrize(
    ("kind", "given_settings", "made"),
    [
        (
            "color_filter",
            {"opacity": 50, "color": 255},
            ("color_filter_v2", {"opacity": 0.5, "color_multiply": 255}),
        ),
        ("color_filter", {"opacity": 0.5}, ("color_filter_v2", {"opacity": 0.5})),
        ("color_filter_v2", {"opacity": 1}, ("color_filter_v2", {"opacity": 1})),
        ("chroma_key_filter", {"opacity": 100}, ("chroma_key_filter_v2", {"opacity": 1})),
        ("gain_filter", {"db": 3}, ("gain_filter", {"db": 3})),
    ],
)
def test_a_new_filter_is_of_the_current_generation(kind, given_settings, made):
    assert new_filter(kind, given_settings) == made


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: new_filter("color_filter", {"opacity": 1}), "ambiguous"),
        (lambda: new_filter("color_filter_v2", {"opacity": 1.5}), "from 0 to 1"),
        (lambda: new_filter("gain_filter", {"db": 31}), "from -30 to 30"),
        (lambda: new_filter("gain_filter", {"gain": 3}), "Allowed keys: db"),
        (lambda: new_filter("scale_filter", {"resolution": "9999x9999"}), "up to 8192"),
        (lambda: new_filter("vst_filter", {}), "cannot be changed"),
        (lambda: filter_settings("color_filter", {}, {"opacity": 0.5}, overlay=True), "0 to 100"),
        (
            lambda: input_settings(
                Source("", "T", "text_gdiplus_v3"), {"font": {"face": "x" * 32}}, overlay=True
            ),
            "crash",
        ),
        (
            lambda: input_settings(
                Source("", "T", "text_gdiplus_v3"), {"read_from_file": True}, overlay=True
            ),
            "cannot be set",
        ),
        (
            lambda: input_settings(Source("", "B", "browser_source"), {}, overlay=True),
            "cannot be changed",
        ),
    ],
)
def test_settings_outside_the_allowlist_are_refused(attempt, message):
    with pytest.raises(InvalidArgument, match=message):
        attempt()


def test_a_partial_font_keeps_the_rest_of_the_font():
    source = Source("", "T", "text_ft2_source_v2", {"font": {"face": "Mono", "size": 40}})

    assert input_settings(source, {"font": {"flags": 1}}, overlay=True) == {
        "font": {"face": "Mono", "size": 40, "flags": 1}
    }


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("file:///show/a%20b.mp4", "/show/a b.mp4"),
        ("file://localhost/show/a#1.mp4", "/show/a#1.mp4"),
        ("file:///C:/show/a.mp4", "C:/show/a.mp4"),
        ("file://C:/show/a.mp4", "C:/show/a.mp4"),
        ("file://nas/share/a.mp4", "//nas/share/a.mp4"),
    ],
)
def test_a_file_url_is_the_path_that_it_names(url, path):
    assert path_in_file_url(url) == path


@pytest.mark.parametrize(
    ("stored", "given_path", "written"),
    [
        ("C:/Show/logo.png", "c:\\show\\logo.png", "C:/Show/logo.png"),
        ("//nas/show/logo.png", "\\\\nas\\show\\logo.png", "//nas/show/logo.png"),
        ("C:/Show/logo.png", "D:\\Show\\logo.png", "D:\\Show\\logo.png"),
        ("/show/Logo.png", "/show/logo.png", "/show/logo.png"),
    ],
)
def test_another_spelling_of_a_windows_path_is_no_change(stored, given_path, written):
    assert (
        spelled_as_before(given_path, Source("", "Logo", "image_source", {"file": stored}))
        == written
    )
