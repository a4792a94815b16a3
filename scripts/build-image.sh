#!/usr/bin/env bash
# Run as root. Builds deploy/Dockerfile on the base that BASE.tar holds, and writes root.tar and config.json to DIR.
#   build-image.sh BASE.tar DIR
set -euo pipefail
cd "$(dirname "$0")/.."

storage=$(mktemp -d /var/tmp/tidemark-image.XXXXXX)
trap 'rm -rf --one-file-system "$storage"' EXIT
buildah=(buildah --root "$storage/root" --runroot "$storage/run" --storage-driver vfs)

base=$("${buildah[@]}" from scratch)
"${buildah[@]}" add "$base" "$1" /
"${buildah[@]}" config --env PATH=/usr/sbin:/usr/bin "$base"
"${buildah[@]}" commit --rm "$base" localhost/base
"${buildah[@]}" build --isolation chroot --pull-never --build-arg BASE=localhost/base -f deploy/Dockerfile \
  -t localhost/tidemark .
"${buildah[@]}" inspect --type image localhost/tidemark >"$2/config.json"
tar -cf "$2/root.tar" -C "$("${buildah[@]}" mount "$("${buildah[@]}" from --pull-never localhost/tidemark)")" .
