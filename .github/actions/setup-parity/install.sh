#!/usr/bin/env bash
# install.sh PINS: installs the archive that the file PINS names for this runner.
# Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0
set -euo pipefail

fail() {
  printf '::error title=setup-parity::%s\n' "$1"
  exit 1
}

lower_case() {
  tr '[:upper:]' '[:lower:]' <<<"$1"
}

pins=$1
[[ -f $pins ]] || fail "there is no file $pins. Check the repository out first, and list parity's archives there"

case $RUNNER_OS in
  macOS) system=darwin ;;
  Windows) system=win32 ;;
  *) system=$(lower_case "$RUNNER_OS") ;;
esac
ending=-$system-$(lower_case "$RUNNER_ARCH").tar.gz

# Windows's tools may write CRLF, a byte-order mark, or UTF-16.
lines=$(LC_ALL=C tr -d '\r\000\376\377' <"$pins")
lines=${lines#$'\xef\xbb\xbf'}

source=''
while read -r checksum place; do
  [[ $checksum != '#'* && $place == *"$ending" ]] || continue
  [[ -z $source ]] || fail "$pins names two archives that end in $ending"
  # Some tools put a star before the name.
  source=${place#\*}
  wanted=$(lower_case "$checksum")
done <<<"$lines"
[[ -n $source ]] || fail "$pins names no archive that ends in $ending"

folder=$(mktemp -d "$RUNNER_TEMP/parity.XXXXXX")
case $source in
  https://* | http://*) curl --fail --silent --show-error --location --retry 3 --output "$folder/archive" "$source" ;;
  *) cp -- "$source" "$folder/archive" ;;
esac || fail "can't get $source"

cd "$folder"
read -r found _ <<<"$(openssl dgst -sha256 -r archive)"
[[ $found == "$wanted" ]] || fail "$source has the SHA-256 $found, but $pins pins $wanted"
tar -xzf archive --strip-components 1
./parity --version
echo "$folder" >>"$GITHUB_PATH"
