# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root: installs or explains what they need.

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

need_rust() {
    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    has cargo || PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
    if [[ -z $found ]] || ! has cargo; then
        fail "Léa needs Rust $needed or later, and none is installed." \
            "Install it with rustup (https://rustup.rs), then run this again."
    elif [[ $(printf '%s\n' "$needed" "$found" | sort -V | head -n 1) != "$needed" ]]; then
        fail "Léa needs Rust $needed or later, and this is $found." \
            "Run 'rustup update', or install rustup (https://rustup.rs), then run this again."
    fi
}

# Installs those of the named Debian packages that are missing. Other systems get their names.
need_packages() {
    if ! has apt-get || ! has dpkg-query; then
        echo "Not a Debian system. If something is missing below, install your equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local by_hand="As root, run: apt-get install ${missing[*]}"
    if ((EUID != 0)); then
        has sudo || fail "Some packages are missing, and there is no sudo." "$by_hand"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, yet the packages may still come from another.
    "${apt[@]}" update >&2 || true
    local available=()
    for package in "${missing[@]}"; do
        if apt-cache show "$package" 2>/dev/null | grep '^Version:' >/dev/null; then
            available+=("$package")
        else
            echo "This system offers no package $package. If it is missed below, install its equivalent." >&2
        fi
    done
    "${apt[@]}" install -y --no-install-recommends "${available[@]}" >/dev/null ||
        fail "The packages could not be installed." "$by_hand"
}

# The official Python client, which the tests of `lea mcp` run.
need_mcp_client() {
    need_packages python3-venv
    [[ -x target/mcp-client/bin/pip ]] || python3 -m venv target/mcp-client
    target/mcp-client/bin/pip install --quiet --disable-pip-version-check mcp==2.4.1
}

# The displays, applications and servers that the Linux tests drive.
need_test_desktop() {
    local display=(xvfb openbox xfwm4 xdotool wmctrl x11-xkb-utils x11-utils xkb-data libx11-data imagemagick procps)
    local applications=(python3-tk python3-gi gir1.2-gtk-{3,4}.0 python3-pyqt5 mousepad gnumeric xterm)
    has chromium || applications+=(chromium chromium-sandbox)
    local looks=(fontconfig fonts-dejavu-core fonts-liberation adwaita-icon-theme librsvg2-common)
    local keyring=(dbus gnome-keyring)
    local remote=(x11vnc tigervnc-viewer tigervnc-standalone-server)
    local agents=(at-spi2-core xdg-utils libreoffice-calc libreoffice-gtk3)
    local fleet=(nats-server openssl)
    need_packages build-essential "${display[@]}" "${applications[@]}" "${looks[@]}" "${keyring[@]}" "${remote[@]}" \
        "${agents[@]}" "${fleet[@]}"
    need_mcp_client
}
