# Put POSTGRES_PASSWORD (letters and digits) in a file named .env, then: docker compose up
x-annotator: &annotator
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://mipvu:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/mipvu
    REDIS_URL: redis://broker
    MIPVU_URL: ${MIPVU_URL:-http://127.0.0.1:8000}
  volumes:
    - home:/data
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_healthy }

services:
  web:
    <<: *annotator
    command: serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 30s

  worker:
    <<: *annotator
    command: worker
    cpu_shares: 128 # saving comes first, and niceness does not count between containers
    healthcheck:
      test: [CMD, mipvu, worker, --check]
      start_period: 30s

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: mipvu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mipvu]
      interval: 3s

  broker:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s

volumes:
  home:
  database:
