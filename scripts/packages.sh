# Sourced by the other scripts: what the project needs on Debian and Ubuntu, and how to get it.

build_packages=(g++ cmake ninja-build libhwy-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libtbb-dev opencl-c-headers zlib1g-dev libboost-dev libmatio-dev libzip-dev gnuplot-nox)
test_packages=(git file dpkg-dev pkg-config libgtest-dev libgmock-dev libeigen3-dev
  librandom123-dev pocl-opencl-icd oclgrind libopenmpi-dev openmpi-bin clang-15 rocm-device-libs
  python3-dev python3-venv gnuradio-dev)

# A machine with no network may still have all that matters, so only CI stops here.
carry_on_without() {
  echo "could not install $*" >&2
  [[ -z ${CI:-} ]]
}

# Installs those of the given packages that are missing and that this release has.
install_packages() {
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq &&
    mapfile -t missing < <(apt-cache show --no-all-versions "${missing[@]}" | sed -n 's/^Package: //p') &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    carry_on_without "${missing[@]}"
}

# Puts the Python tools, and NVIDIA's compiler library and disassembler, in reach.
use_tools() {
  local tools=$PWD/build/tools requirements=(-r scripts/requirements.txt)
  [[ $(/sbin/ldconfig -p) == *libnvrtc.so.13* ]] || requirements+=('nvidia-cuda-nvrtc==13.0.*')
  if ! cmp -s scripts/requirements.txt "$tools/requirements.txt"; then
    /usr/bin/python3 -m venv "$tools" &&
      "$tools/bin/pip" install --quiet --no-compile --retries 1 "${requirements[@]}" &&
      cp scripts/requirements.txt "$tools" ||
      { carry_on_without "the Python tools"; return; }
  fi
  local nvidia=("$tools"/lib/python3*/site-packages/nvidia/cu13)
  export PATH=$tools/bin:$PATH:$nvidia/bin
  export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$nvidia/lib
}
