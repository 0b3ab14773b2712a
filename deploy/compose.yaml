# A care group's installation. Set DOMAIN and POSTGRES_PASSWORD (letters and digits) in a .env file beside this one.
name: rememberme

x-rememberme: &rememberme
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?}@database/postgres
    REDIS_URL: redis://redis
    REMEMBERME_BASE_URL: https://${DOMAIN:?}
    # Only the proxy publishes a port, so every request to the web server comes through it.
    REMEMBERME_TRUSTED_PROXY: "*"
  volumes: [data:/data, backups:/backups]
  depends_on:
    database: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *rememberme
    command: serve --host 0.0.0.0 --no-workers
  quick:
    <<: *rememberme
    command: work --queue quick --concurrency 2
  diary:
    <<: *rememberme
    command: work --queue diary --concurrency 2
  bulk:
    <<: *rememberme
    command: work --queue bulk --concurrency 2
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: { test: pg_isready -h 127.0.0.1 -U postgres, interval: 3s, retries: 20 }
  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are rows in the database, so Redis has nothing to keep.
    command: redis-server --save ""
  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN:?}
      UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data, ./Caddyfile:/etc/caddy/Caddyfile:ro]

volumes: { data: {}, backups: {}, database: {}, certificates: {} }
