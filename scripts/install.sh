# How `run` and `scripts/test` install things. Both set $root first.
bin=$root/.venv/bin

lacks() { ! command -v "$1" >/dev/null; }

# quietly COMMAND...: shows what the command printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\nThis failed: %s\n' "$(tail -n 40 <<<"$output")" "$*" >&2
        exit 1
    }
}

make_venv() {
    [[ ! -x $bin/pip ]] || return 0
    local python=${PYTHON:-python3}
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
        echo "Shotcaller needs Python 3.11 or newer. Set PYTHON to one." >&2
        exit 1
    }
    quietly "$python" -m venv "$root/.venv"
}

# install_python NAME [EXTRAS]: installs once for each version of pyproject.toml and each location.
install_python() {
    local stamp=$root/.venv/.installed-$1 wanted
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]] || return 0
    echo "Setting up $root/.venv (a few minutes, once)" >&2
    make_venv
    quietly "$bin/python" -m pip install --editable "$root${2:-}"
    if nvidia-smi -L >/dev/null 2>&1; then
        # Both builds of ONNX Runtime own the same module, so one has to go.
        quietly "$bin/python" -m pip uninstall --yes onnxruntime onnxruntime-gpu
        quietly "$bin/python" -m pip install 'onnxruntime-gpu[cuda,cudnn]'
    fi
    echo "$wanted" | tee "$stamp" >"$root/.venv/.installed-base"
}

# install_system PACKAGE...
install_system() {
    echo "Installing $* with the system's package manager" >&2
    if ! lacks apt-get; then
        local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
        [[ $EUID == 0 ]] || apt=(sudo "${apt[@]}")
        # One broken source fails the update, and seldom matters to the install.
        "${apt[@]}" update >/dev/null 2>&1 || true
        quietly "${apt[@]}" install --yes --no-install-recommends "$@"
    elif ! lacks brew; then
        quietly brew install "$@"
    else
        echo "There is neither apt-get nor brew here. Install $* and run this again." >&2
        exit 1
    fi
}
