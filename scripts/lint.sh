#!/usr/bin/env bash
# Runs every linter, or those of the languages named: rust, javascript, swift, python, java, shell, workflows.
# scripts/test-kits.sh has those of Kotlin, Go and C#.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

failed=''

# check NAME COMMAND..: a failure is remembered, so that one run shows every finding.
check() {
  say "$1"
  "${@:2}" || failed="$failed $1"
}

# on_sources ENDING COMMAND..: adds the source files with that ending to the command.
on_sources() {
  find adapters src examples/{site,sky,trades} -name "*.$1" -exec "${@:2}" {} +
}

need_actionlint() {
  PATH=$PATH:$cache/actionlint/bin
  have actionlint && return
  have micromamba || die "actionlint is not on PATH. Install it, or micromamba so that this script can"
  say "installing actionlint into $cache/actionlint"
  micromamba create --quiet --yes --prefix "$cache/actionlint" --channel conda-forge actionlint >&2 ||
    die "could not install actionlint"
}

cd "$root"
need_cargo_and_node
[[ $# -gt 0 ]] || set -- rust javascript swift python java shell workflows

for language; do
  case $language in
    rust)
      check rustfmt cargo fmt --all --check
      check rustfmt-examples rustfmt --edition 2024 --check examples/*/src/*.rs src/scaffold/templates/*.rs
      check clippy cargo clippy --workspace --all-targets --locked --quiet -- -D warnings
      check clippy-runtimes cargo clippy --workspace --test runtimes --locked --quiet -- -D warnings
      ;;
    javascript)
      need_node_modules
      check eslint node_modules/.bin/eslint --max-warnings 0 .
      check tsc node_modules/.bin/tsc
      ;;
    swift)
      need_swift
      # Xcode keeps swift-format off PATH, behind `swift format`.
      if have swift-format; then formatter=(swift-format); else formatter=(swift format); fi
      check swift-format on_sources swift "${formatter[@]}" lint --strict
      ;;
    python)
      need_venv scripts/lint-requirements.txt
      check ruff on_sources py "$venv/bin/ruff" check --quiet
      check ruff-format on_sources py "$venv/bin/ruff" format --quiet --diff
      check mypy on_sources py "$venv/bin/mypy" --strict --no-error-summary
      ;;
    java)
      need javac default-jdk-headless
      check javac on_sources java javac -Xlint:all -Werror --release 11 -d "$cache/lint-classes"
      ;;
    shell)
      need_venv scripts/lint-requirements.txt
      check shellcheck "$venv/bin/shellcheck" --external-sources --source-path=scripts \
        scripts/*.sh scripts/debian-swift .ci/run examples/*/*.sh .github/actions/*/*.sh
      ;;
    workflows)
      need_actionlint
      check actionlint actionlint docs/workflows/*.yml .github/workflows/*.yml
      ;;
    *) die "unknown language '$language': choose from rust, javascript, swift, python, java, shell, workflows" ;;
  esac
done

if [[ -n $failed ]]; then
  say "failed:$failed"
  exit 1
fi
