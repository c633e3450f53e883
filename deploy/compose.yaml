# docker compose up --detach                     the bot alone, which quotes
# docker compose --profile ollama up --detach    with a local LLM; see docs/operations.md
# docker compose --profile postgres up --detach  with the ledger in PostgreSQL; see docs/storage.md
#
# Put DISCORD_TOKEN, FOOTNOTE_DOCS_FOLDER and any other variables in a file named .env beside this one.
name: footnote

services:
  footnote:
    build: ..
    image: footnote
    restart: unless-stopped
    env_file: .env
    depends_on:
      postgres: { condition: service_healthy, required: false }
    configs:
      - source: footnote
        target: /data/footnote.toml
    volumes:
      - data:/data
      - ${FOOTNOTE_DOCS_FOLDER:?set it in .env to the project folder with the documents and their site config}:/docs:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      # The image has no curl.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && grep -q ' 200 ' <&3
      start_period: 30m
    logging:
      options: { max-size: 10m, max-file: "3" }

  ollama:
    profiles: [ollama]
    image: ollama/ollama
    environment:
      OLLAMA_CONTEXT_LENGTH: 16384
    restart: unless-stopped
    volumes:
      - ollama:/root/.ollama

  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: footnote
      # The image refuses to start without one.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      POSTGRES_INITDB_ARGS: --data-checksums
    restart: unless-stopped
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, footnote]
      interval: 5s

configs:
  footnote:
    file: footnote.toml

volumes:
  data:
  ollama:
  postgres:
