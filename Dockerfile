FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package berth
# The binary, the C libraries that it links, and the roots that vouch for an OIDC provider or PostgreSQL.
RUN install -D target/release/berth /image/usr/local/bin/berth \
 && ldd target/release/berth > /libraries \
 && grep -o '/[^ ]*' /libraries > /files \
 && echo /etc/ssl/certs/ca-certificates.crt >> /files \
 && xargs -a /files cp --parents --dereference --target-directory /image \
 && mkdir -p /state/berth

FROM scratch
COPY --from=build /image /
COPY --from=build --chown=10001:10001 /state /var/lib
# Berth writes only to /var/lib/berth: the default database, and SQLite's temporary files.
ENV PATH=/usr/local/bin XDG_DATA_HOME=/var/lib SQLITE_TMPDIR=/var/lib/berth
VOLUME /var/lib/berth
# A container is reached from beyond its loopback, which takes sign-in.
ENV BERTH_LISTEN=0.0.0.0:8888 BERTH_AUTH=token
EXPOSE 8888
USER 10001:10001
ENTRYPOINT ["berth"]
CMD ["serve"]
