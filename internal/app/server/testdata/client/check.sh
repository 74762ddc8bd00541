#!/usr/bin/env bash
# Generates a client from the server's OpenAPI document with an outside tool, and completes a study with it.
# It needs Go, Node.js 20 and the npm registry.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -r "$work"' EXIT
go build -o "$work" ../../../../../cmd/lode
cp study.mjs "$work"
cd "$work"

echo '{"type": "module"}' >package.json
npm install --silent --ignore-scripts swagger-typescript-api@13.14.0

mkfifo announcement
LODE_TOKEN='' ./lode serve --db studies.db --listen 127.0.0.1:0 >announcement &
read -r _ _ _ url <announcement
npx --no-install swagger-typescript-api generate --silent --js --path "$url/v1/openapi.json" --name client
node study.mjs "$url"
