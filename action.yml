name: qualitygate
description: Run a gate of qualitygate on Go code, with annotations, a job summary and a cache.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: The gate to run, which is coverage, mutate, contracts or release. Empty runs the static gate.
    default: ""
  args:
    description: Flags and packages, split at spaces and line ends. They do not go through a shell.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  cache:
    description: Whether to keep the binary and its results between runs.
    default: "true"

runs:
  using: composite
  steps:
    - name: Identify the build
      id: key
      shell: bash
      env:
        DIRECTORY: ${{ inputs.working-directory }}
        COMMAND: ${{ inputs.command }}
      run: |
        if ! command -v go >/dev/null; then
          echo "::error title=qualitygate::go is not in PATH: run actions/setup-go before this action"
          exit 2
        fi
        # The binary reads code for the Go that built it, or an older one.
        toolchain=$(cd "$DIRECTORY" && go env GOVERSION)
        files=$(find "$GITHUB_ACTION_PATH" -mindepth 1 \( -name .git -o -name testdata \) -prune -o -type f -print | LC_ALL=C sort)
        build=$({ echo "$toolchain"; git hash-object --no-filters --stdin-paths <<<"$files"; } | git hash-object --stdin)
        use=$(echo "$GITHUB_JOB $DIRECTORY $COMMAND" | git hash-object --stdin)
        {
          echo "toolchain=${toolchain%%[ -]*}"
          echo "binary=qualitygate-$RUNNER_OS-$RUNNER_ARCH-$build"
          echo "results=qualitygate-results-$RUNNER_OS-$RUNNER_ARCH-$build-$use"
        } >>"$GITHUB_OUTPUT"

    - name: Restore the binary
      id: binary
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/qualitygate/bin
        key: ${{ steps.key.outputs.binary }}

    # Results are keyed by the binary's hash, so the same source must give the same bytes.
    - name: Build
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      env:
        GOTOOLCHAIN: ${{ steps.key.outputs.toolchain }}+auto
        GOFLAGS: -mod=readonly
        GOWORK: "off"
        GOOS: ""
        GOARCH: ""
        CGO_ENABLED: "0"
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -ldflags=-s -o "$RUNNER_TEMP/qualitygate/bin/" ./cmd/qualitygate

    - name: Save the binary
      if: inputs.cache == 'true' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/qualitygate/bin
        key: ${{ steps.key.outputs.binary }}

    - name: Restore earlier results
      id: results
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/qualitygate/cache
        key: ${{ steps.key.outputs.results }}-${{ github.sha }}
        restore-keys: ${{ steps.key.outputs.results }}-

    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
      run: |
        export QUALITYGATE_CACHE="$RUNNER_TEMP/qualitygate/cache"
        mkdir -p "$QUALITYGATE_CACHE"
        echo "QUALITYGATE_CACHE=$QUALITYGATE_CACHE" >>"$GITHUB_ENV"
        echo "$RUNNER_TEMP/qualitygate/bin" >>"$GITHUB_PATH"
        read -r -d '' -a args <<<"$ARGS" || true
        "$RUNNER_TEMP/qualitygate/bin/qualitygate" ${COMMAND:+"$COMMAND"} --format github "${args[@]}"

    # Also after a failure, since the run that follows the fix gains the most.
    - name: Save the results
      if: ${{ !cancelled() && steps.results.outcome == 'success' && steps.results.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/qualitygate/cache
        key: ${{ steps.key.outputs.results }}-${{ github.sha }}
