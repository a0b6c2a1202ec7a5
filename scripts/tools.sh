# shellcheck shell=bash
# Finds or installs the tools that the other scripts need. Source it, then call `need TOOL...`.
#
# A tool on the PATH is used if it is good enough. Any other comes from environment.yml, into a folder of its own
# under .tools/, so that installing one tool does not hide the user's copy of another.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.tools

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# step WHAT COMMAND...: announces a command, and stops with one line if it fails.
step() {
  say "$1"
  "${@:2}" || die "$1 failed; its output is above"
}

# at_least VERSION COMMAND...: whether the first version number that the command prints is VERSION or later.
at_least() {
  local output
  output=$("${@:2}" 2>/dev/null) && [[ $output =~ [0-9]+\.[0-9]+ ]] &&
    printf '%s\n' "$1" "${BASH_REMATCH[0]}" | sort -C -V
}

is_usable() {
  case $1 in
    cc) has ar && cc -x c -o /dev/null - <<<$'#include <stdio.h>\nint main(void) { return 0; }' 2>/dev/null ;;
    rust)
      at_least 1.95 cargo --version && at_least 1.95 rustc --version &&
        [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]
      ;;
    etcd) at_least 3.4 etcd --version ;;
    kubernetes)
      at_least 1.34 kube-apiserver --version && at_least 1.34 kube-scheduler --version &&
        at_least 1.34 kube-controller-manager --version
      ;;
    kubectl) at_least 1.33 kubectl version --client ;;
    helm) at_least 3.14 helm version --short ;;
    node) at_least 20.0 node --version && has npm ;;
    shellcheck) at_least 0.9 shellcheck --version ;;
    *) die "scripts/tools.sh knows no tool called $1" ;;
  esac
}

# Prints the lines of environment.yml that provide a tool.
pins() {
  local packages
  case $1 in
    cc) packages='gcc|binutils' ;;
    rust) packages='rust|rust-std-wasm32-unknown-unknown' ;;
    kubernetes) packages=kubernetes-server ;;
    kubernetes-oldest) sed -n 's|^# scripts/test-oldest: ||p' "$root/environment.yml" && return ;;
    kubectl) packages=kubernetes-client ;;
    helm) packages=kubernetes-helm ;;
    node) packages=nodejs ;;
    ray) packages='ray-default|python' ;;
    jupyter) packages='jupyterlab|python' ;;
    *) packages=$1 ;;
  esac
  sed -nE "s/^ *- (($packages)=[^ ]+).*/\1/p" "$root/environment.yml"
}

install_tool() {
  local prefix=$tools/$1 log=$tools/$1.log packages conda
  mapfile -t packages < <(pins "$1")
  # Written last, so that an interrupted install is done again.
  local stamp=$prefix/berth-pins
  [[ -f $stamp && $(<"$stamp") == "${packages[*]}" ]] && return

  [[ $1 != cc || $root != *' '* ]] ||
    die "the PATH has no C compiler, and conda-forge's cannot run from a path with a space; install gcc"
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "the PATH has no usable $1, and no micromamba, mamba or conda to get ${packages[*]}; install one of those three"
  say "Installing ${packages[*]} into ${prefix#"$root"/}"
  { mkdir -p "$tools" && rm -rf "$prefix"; } 2>/dev/null || die "cannot write to $tools"
  "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >"$log" 2>&1 ||
    die "could not install ${packages[*]}; see $log"
  echo "${packages[*]}" >"$stamp"
}

# need TOOL...: puts each of cc, rust, etcd, kubernetes, kubectl, helm, node and shellcheck that is named on the PATH.
need() {
  local tool
  for tool; do
    is_usable "$tool" && continue
    install_tool "$tool"
    export PATH=$tools/$tool/bin:$PATH
    is_usable "$tool" || die "the $tool in $tools/$tool does not run; delete that folder and try again"
  done
}

# Exports BERTH_TEST_RAY, the `ray` command. It stays off the PATH, where its Python would hide the user's.
need_ray() {
  [[ -n ${BERTH_TEST_RAY:-} ]] && return
  install_tool ray
  export BERTH_TEST_RAY=$tools/ray/bin/ray
}

# Exports BERTH_TEST_JUPYTER, the folder of the `jupyter` command. It stays off the PATH too.
need_jupyter() {
  [[ -n ${BERTH_TEST_JUPYTER:-} ]] && return
  install_tool jupyter
  export BERTH_TEST_JUPYTER=$tools/jupyter/bin
}

# Exports BERTH_TEST_PROMETHEUS, the `prometheus` program.
need_prometheus() {
  [[ -n ${BERTH_TEST_PROMETHEUS:-} ]] && return
  install_tool prometheus
  export BERTH_TEST_PROMETHEUS=$tools/prometheus/bin/prometheus
}

# Whether every user may enter a folder and all those above it.
is_open_to_all() {
  [[ $1 == / ]] || { [[ -n $(find "$1/." -maxdepth 0 -perm -o=x) ]] && is_open_to_all "$(dirname "$1")"; }
}

# Exports BERTH_TEST_POSTGRES, the folder of initdb and pg_ctl.
need_postgres() {
  [[ -n ${BERTH_TEST_POSTGRES:-} ]] && return
  local tools=$tools
  # PostgreSQL refuses root, so root's tests run it as nobody, who cannot reach a checkout under /root.
  ((EUID != 0)) || is_open_to_all "$root" || tools=/var/cache/berth-tools
  install_tool postgresql
  export BERTH_TEST_POSTGRES=$tools/postgresql/bin
}

# berth_binary debug|release: prints the path of the binary, wherever cargo is set to put it.
berth_binary() {
  (cd "$root" && cargo metadata --format-version 1 --no-deps) |
    sed -E 's|.*"target_directory":"([^"]*)".*|\1/'"$1"'/berth|'
}

in_end2end() { (cd "$root/end2end" && "$@"); }

need_node_modules() {
  need node
  [[ $root/end2end/node_modules/.package-lock.json -nt $root/end2end/package-lock.json ]] ||
    step "Installing the browser tests' packages" in_end2end npm ci --no-audit --no-fund
}

# Exports CHROMIUM if there is a browser that runs.
find_chromium() {
  local browser
  for browser in "${CHROMIUM:-}" chromium chromium-browser google-chrome "$(playwright_chromium)"; do
    if browser=$(command -v "$browser") && "$browser" --version >/dev/null 2>&1; then
      export CHROMIUM=$browser
      return
    fi
  done
  return 1
}

playwright_chromium() {
  in_end2end node --print 'require("@playwright/test").chromium.executablePath()' 2>/dev/null
}

install_system_chromium() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")
  if has apt-get; then
    "${as_root[@]}" apt-get update && "${as_root[@]}" apt-get install --yes --no-install-recommends chromium
  elif has dnf; then
    "${as_root[@]}" dnf install --assumeyes chromium
  else
    return 1
  fi
}

need_chromium() {
  need_node_modules
  find_chromium && return
  local log=$tools/chromium.log
  mkdir -p "$tools"
  say "Installing Chromium with the system's package manager"
  install_system_chromium >"$log" 2>&1 && find_chromium && return
  say "That did not work; downloading Playwright's Chromium"
  in_end2end npx playwright install --no-shell chromium >>"$log" 2>&1 && find_chromium && return
  die "could not install Chromium (see $log); install it yourself, or set CHROMIUM to its path"
}
