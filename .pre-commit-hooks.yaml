# Both check the whole project, since an edit can orphan or duplicate code in
# another package. They always run, since so can deleting a file. Without stages, a
# hook also runs for every other kind that is installed, such as commit-msg.
# The stages go by their older names, since pre-commit before 3.2 refuses the new.
- id: qualitygate
  name: qualitygate
  description: Run the static gate, with vet and staticcheck.
  entry: qualitygate
  language: golang
  pass_filenames: false
  always_run: true
  stages: [commit, merge-commit, push, manual]
- id: qualitygate-fast
  name: qualitygate --only gate
  description: Run the five gate rules, which need no types.
  entry: qualitygate --only gate
  language: golang
  pass_filenames: false
  always_run: true
  stages: [commit, merge-commit, push, manual]
