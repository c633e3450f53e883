FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --bin footnote \
    && cp target/release/footnote /footnote

FROM debian:bookworm-slim
# The HTTP clients refuse to start without certificates, and git fetches repository sources, some over SSH.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data footnote \
    && install --directory --owner footnote --group footnote /data
COPY --from=build /footnote /usr/local/bin/footnote

# /data holds the index, the models and, if you want one, footnote.toml.
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV FOOTNOTE_MODEL_CACHE=/data/models
ENTRYPOINT ["footnote"]
CMD ["bot"]
