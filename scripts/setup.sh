#!/bin/sh
# The Makefile's set-up steps, run from the top of the checkout.
#   setup.sh venv     make .venv, with $PYTHON or the first suitable Python on the PATH
#   setup.sh install  install wdgui into it
#   setup.sh qt       see that Linux has the libraries and the font that Qt needs
set -eu

bin=.venv/bin
[ "${OS:-}" != Windows_NT ] || bin=.venv/Scripts

# Install Debian packages where that needs no password. Otherwise print the command, and fail.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Install what your system has in place of these Debian packages: $*" >&2
        return 1
    fi
    sudo="sudo -n"
    [ "$(id -u)" != 0 ] || sudo=""
    if $sudo true 2>/dev/null; then
        echo "Installing $*"
        $sudo apt-get update -qq || true # one unreachable source need not stop the installation
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" && return
    fi
    printf 'To install what is missing, run:\n    sudo apt-get update && sudo apt-get install %s\n' "$*" >&2
    return 1
}

supported() {
    "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null
}

find_python() {
    if [ -n "${PYTHON:-}" ]; then set -- "$PYTHON"; else set -- python3 python3.13 python3.12 python3.11 python; fi
    for python; do
        if supported "$python"; then return; fi
    done
    echo "wdgui needs Python 3.11, 3.12 or 3.13, and found none (tried $*)." >&2
    echo "Install one, or name it: make run PYTHON=/path/to/python3.12" >&2
    return 1
}

make_venv() {
    if supported "$bin/python" && "$bin/python" -c 'import pip' 2>/dev/null; then return; fi
    find_python
    if ! "$python" -c 'import ensurepip, venv' 2>/dev/null; then
        echo "$python lacks the module that makes environments." >&2
        install_packages "$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
    fi
    "$python" -m venv --clear .venv
}

pip_install() {
    "$bin/python" -m pip install --no-compile --prefer-binary "$@"
}

# pip would compile on one core. Some packages hold files that are not meant to compile.
compile_all() {
    "$bin/python" -m compileall -qq -j 0 .venv wdgui || true
}

# The tested versions have no wheels for some systems, such as RHEL 8, on which older ones work.
install_wdgui() {
    pip_install -c constraints.txt -e ".[dev]" && return
    echo "The tested versions of the libraries cannot be installed here, so pip will choose others." >&2
    pip_install -e ".[dev]" && return
    echo "The tools for make test and make lint cannot be installed here, so wdgui comes without them." >&2
    pip_install -e . && return
    echo "wdgui could not be installed. docs/install.md lists the systems that can take it." >&2
    return 1
}

missing_for_qt() {
    qt=$("$bin/python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/PySide6/Qt
    # Debian names a package after its library: libEGL.so.1 is in libegl1, and libX11.so.6 in libx11-6.
    LC_ALL=C ldd "$qt/lib/libQt6Widgets.so.6" "$qt/plugins/platforms/libqxcb.so" \
        "$qt/plugins/platforms/libqoffscreen.so" |
        awk '/=> not found/ { print tolower($1) }' |
        sed -E 's/^lib(glib|gthread)-2.*/libglib2.0-0/; s/([0-9])\.so\./\1-/; s/\.so\.//' | sort -u
    find /usr/share/fonts /usr/local/share/fonts -name '*.[ot]t[fc]' 2>/dev/null | grep -q . || echo fonts-dejavu-core
}

# This never fails, since training in the terminal needs no Qt.
check_qt() {
    [ "$(uname)" = Linux ] || return 0
    # shellcheck disable=SC2046
    set -- $(missing_for_qt)
    [ $# = 0 ] || install_packages "$@" || echo "The window and its tests need these; the terminal does not." >&2
}

case "${1:-}" in
    venv) make_venv ;;
    install) install_wdgui && compile_all ;;
    qt) check_qt ;;
    *) echo "usage: $0 venv|install|qt" >&2 && exit 2 ;;
esac
