# The site behind Caddy. Its settings go in a file named .env beside this one; see docs/deploying.md.
name: opencompletion

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      # The site publishes no port, so only Caddy reaches it.
      OPENCOMPLETION_PROXIES: &subnet 172.30.80.0/24
    volumes:
      - site:/var/lib/opencompletion
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # The sandbox needs these three. Remove them if nobody will run scripts or programs on this machine.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

  caddy:
    image: caddy:2
    environment:
      OPENCOMPLETION_HTTPS_URL: ${OPENCOMPLETION_HTTPS_URL:?put the public address in deploy/.env}
      OPENCOMPLETION_UPSTREAMS: site:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: *subnet

volumes:
  site:
  certificates:
