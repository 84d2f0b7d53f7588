# Shotcaller as services. First: echo "SERVICE_PASSWORD=$(openssl rand -hex 32)" >> .env
# Any SHOTCALLER_* setting may go in .env too. See docs/deploy.md.
name: shotcaller

x-service: &service
  restart: unless-stopped
  init: true
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-app: &app
  <<: *service
  build: {context: ., dockerfile: docker/Dockerfile, target: app, args: [PIP_EXTRA_INDEX_URL]}
  env_file: [{path: .env, required: false}]
  cap_drop: [ALL]
  networks: [default, private]

x-settings: &settings
  SHOTCALLER_DATA: /data
  SHOTCALLER_CACHE: /cache
  SHOTCALLER_URL: ${SHOTCALLER_URL:-http://localhost:${SHOTCALLER_PORT:-8000}}
  SHOTCALLER_DATABASE_URL: postgresql://shotcaller:${SERVICE_PASSWORD}@postgres:5432/shotcaller
  SHOTCALLER_REDIS_URL: redis://:${SERVICE_PASSWORD}@redis:6379/0
  SHOTCALLER_TRITON_URL: triton:8001
  SHOTCALLER_TRITON_KEY: ${SERVICE_PASSWORD}

x-check: &check
  interval: 30s
  timeout: 25s
  start_period: 5m
  start_interval: 2s

services:
  web:
    <<: *app
    command: [shotcaller, serve, --host, 0.0.0.0, --port, "8000"]
    environment: *settings
    ports: ["${SHOTCALLER_HOST:-127.0.0.1}:${SHOTCALLER_PORT:-8000}:8000"]
    volumes: ["data:/data", "cache:/cache", "backups:/backups"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        # Straight to the port, whatever proxy the environment names.
        - >-
          import http.client, sys; web = http.client.HTTPConnection("127.0.0.1:8000");
          web.request("GET", "/healthz"); sys.exit(web.getresponse().status != 200)

  worker:
    <<: *app
    command: [shotcaller, worker]
    environment: *settings
    deploy:
      replicas: ${WORKERS:-2}
    volumes: ["data:/data", "cache:/cache"]
    stop_grace_period: 30s
    healthcheck:
      <<: *check
      test: [CMD, sh, -c, 'find "$${TMPDIR:-/tmp}/shotcaller-worker-alive" -mmin -1 | grep -q .']
    depends_on:
      # It brings the database up to date.
      web: {condition: service_healthy}
      redis: {condition: service_healthy}
      triton: {condition: service_healthy}

  # Fetches the models, writes Triton's repository, and ends.
  models:
    <<: *app
    restart: "no"
    command: [shotcaller, models, --triton, /triton]
    environment:
      SHOTCALLER_MODELS: /models
    volumes: ["models:/models", "triton:/triton"]
    networks: [default]

  triton:
    <<: *service
    build: {context: ., dockerfile: docker/Dockerfile, target: triton, args: [PIP_EXTRA_INDEX_URL]}
    command:
      - tritonserver
      - --model-repository=/triton
      # So that a team's own graph can be loaded while it runs.
      - --model-control-mode=explicit
      - --load-model=*
      - --disable-auto-complete-config
      - --allow-http=false
      - --allow-metrics=false
      - --grpc-address=0.0.0.0
      - --grpc-port=8001
      - --grpc-restricted-protocol=metadata,inference,shared-memory,model-config,model-repository,statistics,trace,logging:key=${SERVICE_PASSWORD}
    environment:
      SHOTCALLER_TRITON_KEY: ${SERVICE_PASSWORD}
    cap_drop: [ALL]
    # Tensors reach its Python backend through shared memory.
    shm_size: 2gb
    volumes: ["triton:/triton:ro"]
    networks: [private]
    depends_on:
      models: {condition: service_completed_successfully, restart: true}
    healthcheck:
      <<: *check
      test: [CMD, python3, -m, shotcaller_inference.triton.health, "127.0.0.1:8001"]

  postgres:
    <<: *service
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: shotcaller
      POSTGRES_DB: shotcaller
      POSTGRES_PASSWORD: ${SERVICE_PASSWORD:?put one in .env, made by openssl rand -hex 32}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [private]
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, shotcaller]

  # It only wakes workers. Every job's state is in PostgreSQL, so Redis keeps nothing.
  redis:
    <<: *service
    image: redis:7-bookworm
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${SERVICE_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${SERVICE_PASSWORD}
    networks: [private]
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, -e, -p, "6379", ping]

networks:
  private: {internal: true}

volumes:
  backups:
  cache:
  data:
  models:
  postgres:
  triton:
