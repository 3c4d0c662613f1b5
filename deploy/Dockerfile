# The server, the bots and the browser client. Build it from the project's root:
#   docker build -f deploy/Dockerfile -t tickhall .
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends \
      cmake flatbuffers-compiler g++ ninja-build pkg-config \
      libboost-dev libbullet-dev libcli11-dev libenet-dev libflatbuffers-dev libfmt-dev libglm-dev \
      libsndfile1-dev libsodium-dev libspdlog-dev libsqlite3-dev libssl-dev libtomlplusplus-dev libxxhash-dev \
      libpugixml-dev libtinygltf-dev libvorbis-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
WORKDIR /source
COPY . .
RUN cmake -S . -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DTICKHALL_BUILD_CLIENT=OFF -DTICKHALL_BUILD_TESTS=OFF \
    && cmake --build /build --parallel "$(nproc)" --target tickhall-server tickhall-bots \
    && strip /build/bin/tickhall-server /build/bin/tickhall-bots

# The same steps as ./dev web, on the Debian that has the compiler.
FROM debian:trixie-slim AS page
COPY deploy/packages/server.txt /tmp/
RUN apt-get update && sed 's/#.*//' /tmp/server.txt | xargs apt-get install --yes --no-install-recommends \
      brotli ca-certificates emscripten esbuild node-qrcode-generator
WORKDIR /source
COPY ports ports
ENV CMAKE_GENERATOR=Ninja CMAKE_BUILD_TYPE=Release
RUN ports/emscripten /emscripten \
    && cmake -S ports -B /ports --toolchain /source/ports/web.cmake --install-prefix /sdk \
      -DTICKHALL_EMSCRIPTEN=/emscripten -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    && cmake --build /ports --parallel "$(nproc)" --target install
COPY . .
RUN cmake -B /native -DCMAKE_UNITY_BUILD=ON -DTICKHALL_BUILD_CLIENT=OFF -DTICKHALL_BUILD_TESTS=OFF \
    && cmake --build /native --parallel "$(nproc)" --target tickhall-generate \
    && cmake -B /web --toolchain /sdk/toolchain.cmake -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DTICKHALL_EMSCRIPTEN=/emscripten \
      -DTICKHALL_NATIVE_GENERATOR=/native/bin/tickhall-generate -DTICKHALL_PAGE=/page \
    && cmake --build /web --parallel "$(nproc)" --target page

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends \
      libbullet3.24 libenet7 libfmt9 libsndfile1 libsodium23 libspdlog1.10 libsqlite3-0 libssl3 libtomlplusplus3 \
      libpugixml1v5 libtinygltf2d libvorbisfile3 libxxhash0 libzstd1 \
    && apt-get clean && rm -rf /var/lib/apt/lists/* /var/cache/debconf/*-old /var/lib/dpkg/*-old \
    && groupadd --gid 10001 tickhall \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /data --shell /usr/sbin/nologin tickhall \
    && install --directory --owner 10001 --group 10001 /data
COPY --from=build /build/bin/tickhall-server /build/bin/tickhall-bots /usr/local/bin/
COPY --from=page /page /usr/local/share/tickhall/web
# Fails the build if a library is missing.
RUN tickhall-server --version && tickhall-bots --version

USER 10001:10001
WORKDIR /data
ENV TICKHALL_HTTP=0.0.0.0:8080
EXPOSE 7777/udp 8000/tcp 8080/tcp
HEALTHCHECK --interval=10s --timeout=8s --start-period=15s CMD ["tickhall-server", "health"]
ENTRYPOINT ["tickhall-server"]
