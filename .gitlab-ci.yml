check:
  image: debian:bookworm
  timeout: 2h
  variables:
    CCACHE_DIR: $CI_PROJECT_DIR/.cache/ccache
  cache:
    key: ccache
    paths: [.cache/ccache]
  script: [.ci/run]
