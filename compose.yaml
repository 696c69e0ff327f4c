# Loket on PostgreSQL. First put a password in .env, beside any LOKET_* settings:
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
# WhatsApp's LOKET_WHATSAPP_* settings go there too. Its webhook needs an HTTPS proxy in front of port 8000; try it with:
#   docker compose exec loket loket check --url https://loket.kampus.ac.id
services:
  loket:
    build: .
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
      backups-folder:
        condition: service_completed_successfully
    env_file:
      - path: .env
        required: false
    environment:
      LOKET_DATABASE_URL: postgresql://loket@database/loket
      PGPASSWORD: ${POSTGRES_PASSWORD:?put a long random password in .env}
      # Over .env, whose folders are the host's, and would be lost with the container.
      LOKET_DATA: /data/base
      LOKET_CACHE: /data/cache
      LOKET_BACKUPS: /backups
      # A proxy on this host reaches the container from the network's gateway.
      LOKET_TRUSTED_PROXIES: ${LOKET_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
      - &backups ./backups:/backups  # on the host, so that `down --volumes` leaves them
    init: true  # as process 1, Loket would ignore a SIGTERM that came while it was still starting
    stop_grace_period: 30s
    logging: &rotated
      driver: local

  # Docker makes the host's folder as root. This hands it to Loket's user, and moves in any backups from the volume.
  backups-folder:
    build: .
    user: root
    entrypoint: [sh, -ec]
    command:
      - |
        install -d -o loket -g loket -m 700 /backups
        [ ! -d /data/base/backups ] || find /data/base/backups -maxdepth 1 -name 'loket-*' -exec mv -t /backups {} +
    volumes:
      - data:/data
      - *backups

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: loket
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a long random password in .env}
    healthcheck:
      # Over TCP, since the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=loket]
      interval: 5s
      retries: 12
    volumes:
      - database:/var/lib/postgresql/data
    logging: *rotated

volumes:
  data:
  database:
