# Sourced by the other scripts, from the project's root. Each function installs only what is
# missing, and says so first.

OBS_PACKAGES=(obs-studio obs-plugins qt6-qpa-plugins ffmpeg libgl1-mesa-dri fonts-dejavu-core fonts-noto-cjk)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/scenewright

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install these yourself if they are missing: $*"
        return
    fi
    local package missing=() available=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    echo "Installing with apt: ${missing[*]}"
    as_root apt-get update -qq
    for package in "${missing[@]}"; do  # Releases split OBS into packages differently.
        if apt-cache show "$package" >/dev/null 2>&1; then available+=("$package"); fi
    done
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${available[@]}" >/dev/null
}

need_obs() {
    need_packages "${OBS_PACKAGES[@]}" xvfb xauth
}

need_project() {
    PATH=$PATH:$CACHE/uv/bin
    if ! command -v uv >/dev/null; then
        echo "Installing uv into $CACHE/uv"
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        python3 -m venv "$CACHE/uv"
        "$CACHE/uv/bin/pip" install --quiet uv
    fi
    if [ ! -d .venv ]; then
        echo "Installing scenewright and its locked dependencies into .venv"
        uv venv --quiet --python '>=3.11' .venv
    fi
    uv pip install --quiet --python .venv --compile-bytecode --require-hashes -r requirements.lock
    uv pip install --quiet --python .venv --no-deps --editable .
    PATH=$PWD/.venv/bin:$PATH
}

# Debian 12 has OBS 29 and ffmpeg 5.1; Debian 13 has OBS 30.2 and ffmpeg 7.1. The tests run on
# this machine's programs and on those of the other release, unpacked into a folder.
need_other_release() {
    [ -n "${SCENEWRIGHT_TEST_ROOT:-}" ] && return
    local release=trixie mirror=()
    obs --version | grep -q ' 29\.' || release=bookworm
    export SCENEWRIGHT_TEST_ROOT=/var/cache/scenewright/$release
    [ -x "$SCENEWRIGHT_TEST_ROOT/usr/bin/obs" ] && return
    need_packages mmdebstrap debian-archive-keyring
    echo "Unpacking OBS and ffmpeg of Debian $release into $SCENEWRIGHT_TEST_ROOT (about 900 MB)"
    as_root apt-get update -qq
    # shellcheck disable=SC2016  # apt expands it.
    mapfile -t mirror < <(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)
    as_root rm -rf "$SCENEWRIGHT_TEST_ROOT.partial"
    as_root mkdir -p "$(dirname "$SCENEWRIGHT_TEST_ROOT")"
    as_root mmdebstrap --quiet --variant=apt --include="${OBS_PACKAGES[*]}" \
        "$release" "$SCENEWRIGHT_TEST_ROOT.partial" "${mirror[@]}"
    as_root mv -T "$SCENEWRIGHT_TEST_ROOT.partial" "$SCENEWRIGHT_TEST_ROOT"
}
