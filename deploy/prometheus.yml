# For the prometheus profile of docker-compose.yml.
global:
  scrape_interval: 5s

scrape_configs:
  - job_name: tickhall
    static_configs:
      - targets: ["server:8080"]
