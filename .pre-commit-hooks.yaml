# Both judge the whole project, since an edit can orphan or duplicate code in
# another package. They always run, since so can deleting a file.
- id: qualitygate
  name: qualitygate
  description: Run the static gate, with vet and staticcheck.
  entry: qualitygate
  language: golang
  pass_filenames: false
  always_run: true
- id: qualitygate-fast
  name: qualitygate --only gate
  description: Run the five gate rules, which need no types.
  entry: qualitygate --only gate
  language: golang
  pass_filenames: false
  always_run: true
