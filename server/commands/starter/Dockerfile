# Put Tickhall's Debian package, tickhall_VERSION_ARCH.deb, beside this file first.
FROM debian:bookworm-slim AS build
COPY tickhall_*.deb /tmp/
RUN apt-get update && apt-get install --yes --no-install-recommends /tmp/tickhall_*.deb
WORKDIR /source
COPY . .
RUN cmake -B /build && cmake --build /build --target starter-server && strip /build/starter-server

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends \
      libbullet3.24 libenet7 libfmt9 libsndfile1 libsodium23 libspdlog1.10 libsqlite3-0 libssl3 libtomlplusplus3 \
      libpugixml1v5 libtinygltf2d libvorbisfile3 libxxhash0 libzstd1 \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner 10001 --group 10001 /data
COPY --from=build /build/starter-server /usr/local/bin/
COPY --from=build /usr/share/tickhall/web /usr/local/share/tickhall/web
# Fails the build if a library is missing.
RUN starter-server --version

USER 10001:10001
WORKDIR /data
ENV TICKHALL_HTTP=0.0.0.0:8080 TICKHALL_STATE=/data/state TICKHALL_WEB=0.0.0.0:8000
EXPOSE 7777/udp 8000/tcp 8080/tcp
HEALTHCHECK --interval=10s --timeout=8s --start-period=15s CMD ["starter-server", "health"]
ENTRYPOINT ["starter-server"]
