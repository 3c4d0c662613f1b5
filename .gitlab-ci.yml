check:
  image: debian:bookworm
  timeout: 2h
  variables:
    CCACHE_DIR: $CI_PROJECT_DIR/.cache/ccache
    CCACHE_MAXSIZE: 2G
  cache:
    key: ccache
    paths: [.cache/ccache]
    when: always
  script: [.ci/run]
