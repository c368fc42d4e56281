# Shared by the scripts beside it, which source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build ccache libsimgrid-dev libboost-dev libyaml-cpp-dev libfmt-dev
  libcli11-dev nlohmann-json3-dev libcsv-dev libpugixml-dev coinor-libcbc-dev pkgconf fonts-dejavu-core)
# Cbc's pkg-config file links more than its package depends on.
build_packages+=(zlib1g-dev)
# Any gnuplot will do, and installing this one would remove another.
command -v gnuplot >/dev/null || build_packages+=(gnuplot-nox)
# With these, CPack finds the libraries that the .deb depends on.
deb_packages=(dpkg-dev file)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev openmpi-bin chromium python3-jsonschema python3-yaml "${deb_packages[@]}")

# Installs those of the given Debian packages that are missing, or names them and stops.
install_missing() {
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      echo "These packages are missing, and installing them needs root or sudo. Have them installed with:" >&2
      echo "  apt-get install ${missing[*]}" >&2
      exit 1
    fi
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Configures build/ with the given CMake options, and builds it.
build() {
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$root/build" --log-level=WARNING "$@"
  cmake --build "$root/build" --parallel "$(nproc)"
}
