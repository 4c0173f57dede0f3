on: [push, pull_request]
permissions: {contents: read, pull-requests: write}
jobs:
  goldens:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: tar -xf tools/pinhole.tar.gz -C "$RUNNER_TEMP" --strip-components 1 && echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - run: pinhole check scenes --golden tests/golden --report out/check/report.html --markdown out/check/summary.md
      - if: always()
        run: cat out/check/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: golden-report
          path: out/check
      - if: failure() && github.event.pull_request.head.repo.full_name == github.repository
        run: gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file out/check/summary.md
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
