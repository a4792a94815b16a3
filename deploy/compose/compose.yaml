# Kafka, the reference workload, Tidemark, Prometheus and Grafana, for trying them out. Nothing is kept, and
# nothing is secured: the ports are published on loopback only.
name: tidemark

x-tidemark-image: &tidemark-image
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  read_only: true
  cap_drop: [ALL]

services:
  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0

  tidemark:
    <<: *tidemark-image
    command:
      - --config.file=/usr/share/tidemark/examples/todo-app.toml
      - --kafka.server=kafka:9092
    ports: ["127.0.0.1:9308:9308"]

  workload:
    <<: *tidemark-image
    entrypoint: /usr/lib/tidemark/tidemark-workload
    command:
      - bootstrap.servers=kafka:9092
      - plugin.library.paths=/usr/lib/tidemark/tidemark-plugin.so
    environment:
      TIDEMARK_APPLICATION: todo-app
    # As in a pod, it reports over loopback and so needs no token.
    network_mode: service:tidemark
    depends_on: [kafka]
    # It gives up if Kafka takes over 30 s to start.
    restart: on-failure

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../../alerts:/etc/prometheus/alerts:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/tidemark/overview.json
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/tidemark.yml:ro
      # One by one, because Grafana would also read every JSON file below dashboards/src.
      - ../../dashboards/clients.json:/etc/grafana/tidemark/clients.json:ro
      - ../../dashboards/groups.json:/etc/grafana/tidemark/groups.json:ro
      - ../../dashboards/overview.json:/etc/grafana/tidemark/overview.json:ro
      - ../../dashboards/topics.json:/etc/grafana/tidemark/topics.json:ro
    ports: ["127.0.0.1:3000:3000"]
