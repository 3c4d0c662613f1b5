# A server to leave running: docker compose up --detach
# Friends play at http://THIS-MACHINE:8000/.
# Set the variables in the shell or in a file named .env; one that is not set keeps its default. See docs/hosting.md.
services:
  server:
    image: tickhall
    # It is built here, and a registry's image of that name would be a stranger's.
    pull_policy: never
    build:
      context: .
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    # The server tells browsers its own ports, so those are the same inside as outside.
    ports:
      - "${TICKHALL_PORT:-7777}:${TICKHALL_PORT:-7777}/udp"
      - "${WEB_BIND:-0.0.0.0}:${WEB_PORT:-8000}:${WEB_PORT:-8000}"
      - "127.0.0.1:${HTTP_PORT:-8080}:8080"
    volumes:
      - data:/data
      - .:/project:ro
    command: [--port, "${TICKHALL_PORT:-7777}"]
    environment:
      # Compose takes a $ in .env for a variable, so the server reads that file for itself.
      TICKHALL_COMPOSE_ENV: /project/.env
      TICKHALL_STATE: "${TICKHALL_STATE:-/data/state}"
      TICKHALL_RECORD: "${TICKHALL_RECORD:-/data/recordings}"
      TICKHALL_RECORD_CAP: "${TICKHALL_RECORD_CAP:-2000}"
      TICKHALL_HTTP: "${TICKHALL_HTTP:-0.0.0.0:8080}"
      TICKHALL_WEB: "${WEB_PORT:-8000}"
      TICKHALL_CONFIG:
      TICKHALL_GAME:
      TICKHALL_LEVEL:
      TICKHALL_SET:
      TICKHALL_SEED:
      TICKHALL_TICK_RATE:
      TICKHALL_SNAPSHOT_RATE:
      TICKHALL_PASSWORD:
      TICKHALL_GRACE:
      TICKHALL_KEEP_AWAKE:
      TICKHALL_BIND:
      TICKHALL_MAX_CLIENTS:
      TICKHALL_BUDGET:
      TICKHALL_DOWNLOAD_RATE:
      TICKHALL_TICKET_KEY:
      TICKHALL_MAX_PER_ADDRESS:
      TICKHALL_JOINS_PER_SECOND:
      TICKHALL_MESSAGES_PER_SECOND:
      TICKHALL_BYTES_PER_SECOND:
      TICKHALL_NAME:
      TICKHALL_DISCOVERY:
      TICKHALL_PUBLIC_ADDRESS:
      TICKHALL_TRUSTED_PROXY:
      TICKHALL_LISTED:
      TICKHALL_WEB_FILES:
      TICKHALL_ON_DEMAND:
      TICKHALL_ROOM_TIMEOUT:
      TICKHALL_MAX_ROOMS:
      TICKHALL_ROOMS_PER_ADDRESS:
      TICKHALL_WORKERS:
      TICKHALL_RECORD_LENGTH:
      TICKHALL_RECORDED:
      TICKHALL_SAVE_INTERVAL:
      TICKHALL_SAVED:
      TICKHALL_ADMIN_TOKEN:
      TICKHALL_ADMIN_TOKEN_FILE:
      TICKHALL_AGONES:
      TICKHALL_LOG_FORMAT:
      TICKHALL_LOG_LEVEL:
      TICKHALL_DURATION:
      TICKHALL_REPORT:
    logging:
      driver: json-file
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
    command: ["server:${TICKHALL_PORT:-7777}", "--count", "${BOTS:-3}"]
    volumes:
      - .:/project:ro
    environment:
      TICKHALL_COMPOSE_ENV: /project/.env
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
