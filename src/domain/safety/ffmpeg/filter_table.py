"""The allowed filters and their options, as ffmpeg 5.1 to 9 name them.

An entry is `filters: options`, continued on indented lines. Options that name a file are left
out, apart from drawtext's font. Where a filter has such an option, a `|` ends those that may be
given by position, so that no position reaches it.
"""

FILTERS = """
acompressor sidechaincompress: level_in mode threshold ratio attack release makeup knee link
  detection level_sc mix
acrossfade: nb_samples ns duration d overlap o curve1 c1 curve2 c2 inputs n
adeclick: window w overlap o arorder a threshold t burst b method m
adeclip: window w overlap o arorder a threshold t hsize n method m
adelay: delays all
aecho: in_gain out_gain delays decays
aevalsrc: exprs nb_samples n sample_rate s duration d channel_layout c
afade: type t start_sample ss nb_samples ns start_time st duration d curve c silence unity
afftdn: noise_reduction nr noise_floor nf noise_type nt band_noise bn residual_floor rf track_noise
  tn track_residual tr output_mode om adaptivity ad floor_offset fo noise_link nl band_multiplier bm
  sample_noise sn gain_smooth gs
aformat: sample_fmts f sample_rates r channel_layouts cl
agate sidechaingate: level_in mode range threshold ratio attack release makeup knee detection link
  level_sc
alimiter: level_in level_out limit attack release asc asc_level level latency
alphamerge: eof_action shortest repeatlast ts_sync_mode
amerge: inputs layout_mode
amix: inputs duration dropout_transition weights normalize
anlmdn: strength s patch p research r output o smooth m
anoisesrc: sample_rate r amplitude a duration d color colour c seed s nb_samples n density
anullsrc: channel_layout cl sample_rate r nb_samples n duration d
apad: packet_size pad_len whole_len pad_dur whole_dur
aphasemeter: rate r size s rc gc bc mpc video phasing tolerance t angle a duration d
aresample: sample_rate | async first_pts min_comp min_hard_comp resampler precision cutoff
  dither_method filter_size osr osf ochl out_sample_rate out_sample_fmt out_chlayout matrix_encoding
asetnsamples: nb_out_samples n pad p
asetpts: expr
asetrate: sample_rate r
astats: length metadata reset measure_perchannel measure_overall
atadenoise: 0a 0b 1a 1b 2a 2b s p a 0s 1s 2s
atempo: tempo
atrim: start starti end endi start_pts end_pts duration durationi start_sample end_sample
avectorscope: mode m rate r size s rc gc bc ac rf gf bf af zoom draw scale swap mirror
avgblur: sizeX planes sizeY
bandpass: frequency f width_type t width w csg mix m channels c normalize n transform a precision r
  blocksize b
bandreject: frequency f width_type t width w mix m channels c normalize n transform a precision r
  blocksize b
bass treble: frequency f width_type t width w gain g poles p mix m channels c normalize n transform
  a precision r blocksize b
blackdetect: d black_min_duration picture_black_ratio_th pic_th pixel_black_th pix_th alpha
blackframe: amount threshold thresh
blend: c0_mode c1_mode c2_mode c3_mode all_mode c0_expr c1_expr c2_expr c3_expr all_expr c0_opacity
  c1_opacity c2_opacity c3_opacity all_opacity eof_action shortest repeatlast ts_sync_mode
boxblur: luma_radius lr luma_power lp chroma_radius cr chroma_power cp alpha_radius ar alpha_power
  ap
cas: strength planes
channelmap: map channel_layout
channelsplit: channel_layout channels
chorus: in_gain out_gain delays decays speeds depths
chromakey: color similarity blend yuv
color: color c size s rate r duration d sar
colorbalance: rs gs bs rm gm bm rh gh bh pl
colorchannelmixer: rr rg rb ra gr gg gb ga br bg bb ba ar ag ab aa pc pa
colorkey: color similarity blend
colorlevels: rimin gimin bimin aimin rimax gimax bimax aimax romin gomin bomin aomin romax gomax
  bomax aomax preserve
colorspace: all space range primaries trc format fast dither wpadapt iall ispace irange iprimaries
  itrc clipgamut
colortemperature: temperature mix pl
compand: attacks decays points gain volume delay
concat: n v a unsafe
crop: out_w w out_h h x y keep_aspect exact
cropdetect: limit round reset skip reset_count max_outliers mode high low mv_threshold
crossfeed: strength range slope level_in level_out block_size
curves: preset | master m red r green g blue b all interp
dcshift: shift limitergain
deband: 1thr 2thr 3thr 4thr range r direction d blur b coupling c
deblock: filter block alpha beta gamma delta planes
decimate: cycle dupthresh scthresh blockx blocky ppsrc chroma mixed
deesser: i m f s
deflicker: size s mode m bypass
delogo: x y w h show
despill: type mix expand red green blue brightness alpha
drawbox: x y width w height h color c thickness t replace box_source
drawgrid: x y width w height h color c thickness t replace
drawtext: | fontfile text fontcolor fontcolor_expr boxcolor bordercolor shadowcolor box boxborderw
  line_spacing fontsize x y shadowx shadowy borderw tabsize basetime font expansion timecode
  tc24hmax timecode_rate r rate alpha fix_bounds start_number text_source text_shaping ft_load_flags
  text_align boxw boxh y_align
dynaudnorm: framelen f gausssize g peak p maxgain m targetrms r coupling n correctdc c altboundary b
  compress s threshold t channels h overlap o curve v
ebur128: video size meter framelog metadata peak dualmono panlaw target gauge scale integrated range
  lra_low lra_high sample_peak true_peak
edgedetect: high low mode planes
eq: contrast brightness saturation gamma gamma_r gamma_g gamma_b gamma_weight eval
equalizer: frequency f width_type t width w gain g mix m channels c normalize n transform a
  precision r blocksize b
exposure: exposure black
extractplanes: planes
extrastereo: m c
fade: type t start_frame s nb_frames n alpha start_time st duration d color c
fieldorder: order
format: pix_fmts color_spaces color_ranges alpha_modes
fps: fps start_time round eof_action
framerate: fps interp_start interp_end scene flags
framestep: step
freezedetect: n noise d duration
gblur: sigma steps planes sigmaV
geq: lum_expr lum cb_expr cb cr_expr cr alpha_expr a red_expr r green_expr g blue_expr b
  interpolation i
gradients: size s rate r c0 c1 c2 c3 c4 c5 c6 c7 x0 y0 x1 y1 nb_colors n seed duration d speed type
  t
highpass lowpass: frequency f width_type t width w poles p mix m channels c normalize n transform a
  precision r blocksize b
histogram: level_height scale_height display_mode d levels_mode m components c fgopacity f bgopacity
  b colors_mode l
hqdn3d: luma_spatial chroma_spatial luma_tmp chroma_tmp
hstack vstack: inputs shortest
hue: h s H b
idet: intl_thres prog_thres rep_thres half_life analyze_interlaced_flag
join: inputs channel_layout map
lenscorrection: cx cy k1 k2 i fc
loop aloop: loop size start time
loudnorm: I LRA TP | i lra tp measured_I measured_i measured_LRA measured_lra measured_TP
  measured_tp measured_thresh offset linear dual_mono print_format
lumakey: threshold tolerance softness
lut lutrgb lutyuv: c0 c1 c2 c3 y u v r g b a
metadata ametadata: mode key value function expr | direct
minterpolate: fps mi_mode mc_mode me_mode me mb_size search_param vsbmc scd scd_threshold
monochrome: cb cr size high
mpdecimate: max hi lo frac keep
negate: components negate_alpha
nlmeans: s p pc r rc
noise: all_seed all_strength alls all_flags allf c0_seed c0_strength c0s c0_flags c0f c1_seed
  c1_strength c1s c1_flags c1f c2_seed c2_strength c2s c2_flags c2f c3_seed c3_strength c3s c3_flags
  c3f
normalize: blackpt whitept smoothing independence strength
null nullsink copy hflip vflip reverse alphaextract volumedetect anull anullsink acopy areverse
  ashowinfo:
nullsrc smptebars smptehdbars: size s rate r duration d sar
overlay: x y eof_action eval shortest format repeatlast alpha ts_sync_mode
pad: width w height h x y color eval aspect
palettegen: max_colors reserve_transparent transparency_color stats_mode use_alpha
paletteuse: dither bayer_scale diff_mode | new alpha_threshold use_alpha color_search mean_err
  debug_accuracy
pan: args
perspective: x0 y0 x1 y1 x2 y2 x3 y3 interpolation sense eval
pixelize: width w height h mode m planes p
premultiply unpremultiply: planes inplace
psnr: | stats_version output_max eof_action shortest repeatlast ts_sync_mode
rgbtestsrc: size s rate r duration d sar complement co
rotate: angle a out_w ow out_h oh fillcolor c bilinear
rubberband: tempo pitch transients detector phase window smoothing formant pitchq channels
scale: w width h height flags interl in_color_matrix out_color_matrix in_range out_range
  in_v_chr_pos in_h_chr_pos out_v_chr_pos out_h_chr_pos force_original_aspect_ratio
  force_divisible_by param0 param1 eval size s in_chroma_loc out_chroma_loc eof_action shortest
  repeatlast ts_sync_mode in_primaries out_primaries in_transfer out_transfer reset_sar | sws_flags
  sws_dither
scale2ref: w width h height flags interl in_color_matrix out_color_matrix in_range out_range
  in_v_chr_pos in_h_chr_pos out_v_chr_pos out_h_chr_pos force_original_aspect_ratio
  force_divisible_by param0 param1 eval size s in_chroma_loc out_chroma_loc in_primaries
  out_primaries in_transfer out_transfer reset_sar
scdet: threshold t sc_pass s
select aselect: expr e outputs n
setdar: dar ratio r max
setparams: field_mode range color_primaries color_trc colorspace chroma_location alpha_mode
setpts: expr strip_fps
setrange: range
setsar: sar ratio r max
settb asettb: expr tb
showfreqs: size s rate r mode ascale fscale win_size win_func overlap averaging colors cmode minamp
  data channels
showinfo: checksum udu_sei_as_ascii
showspectrum: size s slide mode color scale fscale saturation win_func orientation overlap gain data
  rotation start stop fps legend drange limit opacity
showspectrumpic: size s mode color scale fscale saturation win_func orientation gain legend rotation
  start stop drange limit opacity
showvolume: rate r b w h f c t v dm dmc o s p m ds
showwaves: size s mode n rate r split_channels colors scale draw
showwavespic: size s split_channels colors scale draw filter
signalstats: stat out c color
silencedetect: n noise d duration mono m
silenceremove: start_periods start_duration start_threshold start_silence start_mode stop_periods
  stop_duration stop_threshold stop_silence stop_mode detection window timestamp
sine: frequency f beep_factor b sample_rate r duration d samples_per_frame
smartblur: luma_radius lr luma_strength ls luma_threshold lt chroma_radius cr chroma_strength cs
  chroma_threshold ct alpha_radius ar alpha_strength as alpha_threshold at
speechnorm: peak p expansion e compression c threshold t raise r fall f channels h invert i link l
  rms m
split asplit: outputs
ssim: | eof_action shortest repeatlast ts_sync_mode
stereotools: level_in level_out balance_in balance_out softclip mutel muter phasel phaser mode slev
  sbal mlev mpan base delay sclevel phase bmode_in bmode_out
tblend: c0_mode c1_mode c2_mode c3_mode all_mode c0_expr c1_expr c2_expr c3_expr all_expr c0_opacity
  c1_opacity c2_opacity c3_opacity all_opacity
testsrc: size s rate r duration d sar decimals n
testsrc2: size s rate r duration d sar alpha
thumbnail: n log
tile: layout nb_frames margin padding color overlap init_padding
tmix: frames weights scale planes
tonemap: tonemap param desat peak
tpad: start stop start_mode stop_mode start_duration stop_duration color
transpose: dir passthrough
tremolo vibrato: f d
trim: start starti end endi start_pts end_pts duration durationi start_frame end_frame
unsharp: luma_msize_x lx luma_msize_y ly luma_amount la chroma_msize_x cx chroma_msize_y cy
  chroma_amount ca alpha_msize_x ax alpha_msize_y ay alpha_amount aa
untile: layout
vectorscope: mode m x y intensity i envelope e graticule g opacity o flags f bgopacity b lthreshold
  l hthreshold h colorspace c tint0 t0 tint1 t1
vibrance: intensity rbal gbal bbal rlum glum blum alternate
vignette: angle a x0 y0 mode eval dither aspect
volume: volume precision eval replaygain replaygain_preamp replaygain_noclip
waveform: mode m intensity i mirror r display d components c envelope e filter f graticule g opacity
  o flags fl scale s bgopacity b tint0 t0 tint1 t1 fitmode fm input
xfade: transition duration offset expr
xstack: inputs layout grid shortest fill
yadif bwdif: mode parity deint
zoompan: zoom z x y d s fps
zscale: w width h height size s dither d filter f out_range range r primaries p transfer t matrix m
  in_range rangein rin primariesin pin transferin tin matrixin min chromal c chromalin cin npl
  agamma param_a param_b
"""
