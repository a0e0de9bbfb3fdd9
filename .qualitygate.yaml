contracts:
  # Beside the Go API, these keep working from one release to the next.
  commands:
    flags:
      run: go run ./internal/contracts/promises flags
      timeout: 10m # with a cold build cache
    config:
      run: go run ./internal/contracts/promises config
      timeout: 10m
    json:
      run: go run ./internal/contracts/promises json
      timeout: 10m
