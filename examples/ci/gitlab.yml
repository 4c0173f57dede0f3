goldens:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - tools=$(mktemp -d) && tar -xf tools/pinhole.tar.gz -C "$tools" --strip-components 1 && PATH=$tools/bin:$PATH
    - pinhole check scenes --golden tests/golden --report out/check/report.html --junit out/check/junit.xml --markdown out/check/summary.md
  after_script:
    - |
      if [ "$CI_JOB_STATUS" = failed ] && [ -n "$CI_MERGE_REQUEST_IID" ] && [ -n "$NOTES_TOKEN" ]; then
        curl --fail --header "PRIVATE-TOKEN: $NOTES_TOKEN" --data-urlencode body@out/check/summary.md \
          "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
  artifacts:
    when: always
    paths: [out/check]
    reports:
      junit: out/check/junit.xml
