# shellcheck shell=bash
# What `run` and `budget` share: a scratch folder, the one Yosys, and a cragen.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1

require() {
  type -P "$1" >/dev/null || { echo "error: \`$1\` is not on PATH; $2" >&2 && exit 3; }
}

# Counts differ between versions of Yosys, and only this one reads regblock's SystemVerilog.
use_pinned_yosys() {
  if [[ -z ${YOSYS:-} ]]; then
    require micromamba "install it, or set YOSYS to the path of conda-forge's yosys 0.69"
    micromamba create --quiet -y -p "$scratch/yosys" -c conda-forge yosys=0.69 >&2
    YOSYS="$scratch/yosys/bin/yosys"
  fi
  require "$YOSYS" "YOSYS must name a program"
  # Alone, since its folder has other programs too.
  mkdir "$scratch/bin"
  ln -s "$(realpath "$(type -P "$YOSYS")")" "$scratch/bin/yosys"
  PATH="$scratch/bin:$PATH"
}

# Takes cargo's name for a profile, and the folder in which that leaves its binary.
use_cragen() {
  if [[ -z ${CRAGEN:-} ]]; then
    cargo build --quiet --locked --profile "$1"
    CRAGEN="${CARGO_TARGET_DIR:-target}/$2/cragen"
  fi
  require "$CRAGEN" "CRAGEN must name a program"
  CRAGEN=$(realpath "$(type -P "$CRAGEN")")
  export CRAGEN
}

# The example that runs a CPU's bench on the embedded engine.
use_run_bench() {
  if [[ -z ${RUN_BENCH:-} ]]; then
    cargo build --quiet --locked --release --example run_bench
    RUN_BENCH="${CARGO_TARGET_DIR:-target}/release/examples/run_bench"
  fi
  require "$RUN_BENCH" "RUN_BENCH must name a program"
  RUN_BENCH=$(realpath "$(type -P "$RUN_BENCH")")
  export RUN_BENCH
}
