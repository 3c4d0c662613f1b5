# A server to leave running: docker compose up --detach
# Set the variables in the shell or in a file named .env; one that is not set keeps its default. See docs/hosting.md.
services:
  server:
    image: tickhall
    build:
      context: .
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    ports:
      - "${TICKHALL_PORT:-7777}:7777/udp"
      - "127.0.0.1:${HTTP_PORT:-8080}:8080"
    volumes:
      - data:/data
    environment:
      TICKHALL_STATE: /data/state
      TICKHALL_RECORD: /data/recordings
      TICKHALL_RECORD_CAP: "${TICKHALL_RECORD_CAP:-2000}"
      TICKHALL_NAME:
      TICKHALL_GAME:
      TICKHALL_LEVEL:
      TICKHALL_SET:
      TICKHALL_SEED:
      TICKHALL_PASSWORD:
      TICKHALL_MAX_CLIENTS:
      TICKHALL_TICK_RATE:
      TICKHALL_SNAPSHOT_RATE:
      TICKHALL_BUDGET:
      TICKHALL_GRACE:
      TICKHALL_MAX_PER_ADDRESS:
      TICKHALL_ON_DEMAND:
      TICKHALL_MAX_ROOMS:
      TICKHALL_ROOM_TIMEOUT:
      TICKHALL_ADMIN_TOKEN:
      TICKHALL_LOG_FORMAT:
      TICKHALL_LOG_LEVEL:
      TICKHALL_CONFIG:
    logging:
      options:
        max-size: 10m

  # docker compose --profile bots up
  bots:
    image: tickhall
    pull_policy: never
    profiles: [bots]
    depends_on: [server]
    restart: on-failure
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    entrypoint: [tickhall-bots]
    command: ["server:7777", "--count", "${BOTS:-3}"]
    environment:
      TICKHALL_PASSWORD:
    healthcheck:
      disable: true

  # docker compose --profile prometheus up
  prometheus:
    image: docker.io/prom/prometheus:v2.53.0
    profiles: [prometheus]
    depends_on: [server]
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    ports:
      - "127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus

volumes:
  data:
  prometheus:
