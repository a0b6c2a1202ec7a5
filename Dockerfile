FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package berth

FROM debian:bookworm-slim
# The home folder holds the default SQLite database.
RUN useradd --uid 10001 --user-group --create-home berth
COPY --from=build /src/target/release/berth /usr/local/bin/berth
USER 10001:10001
EXPOSE 8888
ENTRYPOINT ["berth"]
CMD ["serve"]
