"""The options that a caller may pass to ffmpeg and ffprobe.

Each takes the same number of values in every version from 5.1 to 9. That rules out `-autorotate`
and `-autoscale`, whose value newer versions would take for an output file. None names a file.
"""

from scenewright.domain.editing.containers import CONTAINERS

FLAG = None
GRAPH = "a filter graph"
CODEC_PARAMETERS = "codec parameters"
_WORD = r"[\w+-][\w.,+/|()-]*"
_NUMBER = r"[+-]?[\d.]+([eE][+-]?\d+)?[kKMG]?i?B?"
_TIME = r"-?[\d:.]+(s|ms|us)?"
_RATIO = r"[\w.-]+([:/][\d.]+)?"
_TEXT = r"(?s).*"
_BITSTREAM_FILTER = (
    r"(h264_mp4toannexb|hevc_mp4toannexb|aac_adtstoasc|extract_extradata|dump_extra|null"
    r"|mpeg4_unpack_bframes|vp9_superframe|filter_units|setts|(h264|hevc|vp9|av1)_metadata)"
    r"(=[\w=:.|*/+()-]+)?"
)
_LEVEL = r"(\+?(repeat|level)\+)*(quiet|panic|fatal|error|warning|info|verbose|debug|-?\d+)"


def _table(groups: dict[str, str | None]) -> dict[str, str | None]:
    return {name: value for names, value in groups.items() for name in names.split()}


_SHARED = {
    "hide_banner version buildconf formats muxers demuxers codecs decoders encoders bsfs": FLAG,
    "filters pix_fmts layouts sample_fmts colors": FLAG,
    "v loglevel": _LEVEL,
    "f": r"\w+",
    "analyzeduration probesize start_number": _NUMBER,
    "fflags err_detect skip_frame threads": _WORD,
    "framerate": _RATIO,
    "pattern_type": "sequence|none",
}

FFMPEG_OPTIONS = _table(
    {
        **_SHARED,
        "y n nostdin stats nostats xerror benchmark hwaccels an vn sn dn shortest re": FLAG,
        "copyts start_at_zero accurate_seek noaccurate_seek noautorotate noautoscale": FLAG,
        "bitexact ignore_unknown copyinkf": FLAG,
        "h": r"(encoder|decoder|filter|muxer|demuxer|bsf)=[\w-]+|long|full",
        "vf af filter filter_complex lavfi": GRAPH,
        "x264-params x264opts x265-params svtav1-params": CODEC_PARAMETERS,
        "ss sseof t to itsoffset muxdelay muxpreload output_ts_offset": _TIME,
        "r fpsmax aspect s enc_time_base": _RATIO,
        "b ab maxrate minrate bufsize crf cq qp q qscale aq qmin qmax global_quality": _NUMBER,
        "g keyint_min bf refs sc_threshold rc-lookahead ar ac frames vframes aframes fs": _NUMBER,
        "stream_loop loop ignore_loop final_delay plays update itsscale display_rotation": _NUMBER,
        "cpu-used speed row-mt tile-columns tile-rows lag-in-frames auto-alt-ref lossless": _NUMBER,
        "compression_level cutoff frame_duration alpha_bits bits_per_mb mapping_family": _NUMBER,
        "video_track_timescale frag_duration id3v2_version write_id3v1 write_xing": _NUMBER,
        "max_muxing_queue_size max_interleave_delta thread_queue_size filter_threads": _NUMBER,
        "filter_complex_threads map_chapters copypriorss spatial-aq temporal-aq": _NUMBER,
        "pass": "[123]",
        "c codec vcodec acodec scodec preset tune profile level pix_fmt sample_fmt tag vtag": _WORD,
        "channel_layout ch_layout movflags flags sws_flags strict fps_mode vsync rc": _WORD,
        "avoid_negative_ts colorspace color_primaries color_trc color_range disposition": _WORD,
        "deadline quality aq-mode vbr application aac_coder vendor brand rf64 hash": _WORD,
        "abort_on gifflags pred coder field_order write_tmcd": _WORD,
        "map": r"-?\d+(:[\w:#]+)?\??|\[[\w:.+-]+\]",
        "map_metadata": r"-?\d+(:[\w:]+)?",
        "bsf": rf"{_BITSTREAM_FILTER}(,{_BITSTREAM_FILTER})*",
        "timecode": r"[\d:;.]+",
        "force_key_frames": r"[\w:.,+*/() -]+",
        "metadata passlogfile": _TEXT,  # The log's name only picks a private folder.
    }
)

FFPROBE_OPTIONS = _table(
    {
        **_SHARED,
        "show_format show_streams show_chapters show_programs show_packets show_frames": FLAG,
        "show_error show_data show_versions show_program_version show_library_versions": FLAG,
        "show_pixel_formats show_private_data count_frames count_packets sections bitexact": FLAG,
        "pretty unit prefix byte_binary_prefix sexagesimal": FLAG,
        "of print_format output_format": r"(default|compact|csv|flat|ini|json|xml)(=[ -~]*)?",
        "select_streams": r"[\w:#]+",
        "show_entries": r"[\w=,:. -]+",
        "read_intervals": r"[\d%+#:.,-]+",
        "show_data_hash show_optional_fields": _WORD,
    }
)

CODEC_KEYS = """
    aq-mode aq-strength b-adapt b-pyramid bframes bitrate cabac chroma-qp-offset colormatrix
    colorprim crf ctu deblock direct enable-overlays fast-decode film-grain film-grain-denoise
    force-cfr fullrange hdr-opt hdr10 hdr10-opt high-tier info ipratio keyint level level-idc
    limit-sao log-level lookahead lossless master-display max-cll mbtree me merange min-keyint
    nal-hrd no-cabac no-deblock no-fast-pskip no-mbtree no-open-gop no-sao no-scenecut open-gop
    partitions pass pbratio pools preset profile psy-rd psy-rdoq qcomp qp qpmax qpmin range
    rc-lookahead rd rdoq-level ref repeat-headers sao scd scenecut sliced-threads slices
    strong-intra-smoothing subme threads transfer trellis tune vbv-bufsize vbv-init vbv-maxrate
    weightb weightp
"""

MUXERS = tuple(dict.fromkeys(container.muxer for container in CONTAINERS.values()))
REPORT_MUXERS = ("null", "md5", "hash", "crc", "framemd5", "framehash", "framecrc", "streamhash")
"""These write no file: their output is `-`."""
