# The service:  make .env && docker compose up --build
# Training:     docker compose run --rm train
# With a GPU, add: -f docker-compose.yml -f docker-compose.gpu.yml
name: spangraph

x-image: &image
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  SPANGRAPH_API_KEY: ${SPANGRAPH_API_KEY:-} # nothing listens without one
  SPANGRAPH_DATABASE_URL: postgresql://spangraph:${STORE_PASSWORD:-}@postgres/spangraph
  SPANGRAPH_BROKER_URL: redis://:${STORE_PASSWORD:-}@redis:6379/0
  SPANGRAPH_BLOB_URL: /blobs
  SPANGRAPH_MODEL: ${SPANGRAPH_MODEL:-}

x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 40s
  environment: *settings
  volumes: ["blobs:/blobs", "models:/models:ro"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  api:
    <<: *service
    command: [serve]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["index:/data", "blobs:/blobs", "models:/models:ro"]

  extract:
    <<: *service
    command: [worker, extract, --port, "8000"]

  embed:
    <<: *service
    command: [worker, embed, --port, "8000"]

  migrate:
    <<: *service
    command: [migrate]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      postgres: {condition: service_healthy}

  train:
    <<: *image
    profiles: [train]
    entrypoint: [spangraph, train, --out, /models/trained]
    command: []
    healthcheck: {disable: true}
    volumes: ["models:/models"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: spangraph
      POSTGRES_PASSWORD: ${STORE_PASSWORD:-} # it refuses to start without one
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, spangraph]
      interval: 3s
      retries: 20

  redis: # only carries ids, so it keeps nothing on disk
    image: redis:7.0
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${STORE_PASSWORD:-}"]
    environment:
      REDISCLI_AUTH: ${STORE_PASSWORD:-}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

volumes:
  blobs:
  database:
  index:
  models:
