FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libjansson-dev libsqlite3-dev
COPY . $SRC/difftest
WORKDIR $SRC/difftest
COPY .clusterfuzzlite/build.sh $SRC/
