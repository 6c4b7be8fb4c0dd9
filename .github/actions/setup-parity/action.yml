name: Set up parity
description: Puts a pinned build of parity on PATH, once its checksum is verified
inputs:
  pins:
    description: A file with a line for each system's archive, which holds its SHA-256, and then its URL or path
    default: .github/parity.sha256
runs:
  using: composite
  steps:
    - run: bash "$GITHUB_ACTION_PATH/install.sh" "$PINS"
      shell: bash
      env:
        PINS: ${{ inputs.pins }}
