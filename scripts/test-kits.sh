#!/usr/bin/env bash
# Lints and tests the kits for Kotlin, Go and C#, whose compilers it installs from conda-forge (450 MB).
# Arguments go to `cargo test`.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

need_cargo_and_node
need_swift
need java default-jdk-headless
need javac default-jdk-headless
need_conda go go-nocgo
need_conda dotnet dotnet-sdk
need_conda kotlin kotlin

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Kotlin's own bin folder holds many other programs, which must not hide the system's.
export PATH=$cache/kotlin/libexec/kotlin/bin:$cache/go/bin:$cache/dotnet/lib/dotnet:$PATH
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

kits=$root/adapters/kits templates=$root/src/scaffold/templates

say gofmt
gofmt -d "$kits"/*.go "$templates"/*.go | tee "$work/unformatted"
[[ ! -s $work/unformatted ]]

say "go vet"
cp "$kits"/*.go "$templates"/*.go "$work"
(cd "$work" && go vet ./*.go)

say "the C# compiler's warnings"
cp "$kits"/*.cs "$templates"/*.cs "$templates"/*.csproj "$work"
dotnet build "$work" --disable-build-servers --verbosity quiet -warnaserror -p:WarningLevel=9999

say "the Kotlin compiler's warnings"
kotlinc -Werror -d "$work/classes" "$kits"/*.java "$templates"/*.kt

cd "$root"
say clippy
cargo clippy --locked --quiet --test more_kits -- -D warnings
cargo test --locked --test more_kits "$@"
