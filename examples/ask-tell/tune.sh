#!/bin/sh
# Drives lode from the shell. Needs lode and jq on the PATH.
set -eu
study=$(dirname "$0")/study.yaml

# measure RADIUS LID stands for the real experiment.
measure() {
	awk -v r="$1" -v lid="$2" 'BEGIN { print (lid == "thick" ? 3 : 2) * 3.14159 * r * r + 2000 / r }'
}

for round in $(seq 20); do
	# The key makes this safe to run again after a crash: a round gets the trial that it had.
	trial=$(lode ask "$study" --key "round-$round")
	field() { printf '%s' "$trial" | jq -r ".[0].$1"; }
	[ "$(field state)" = pending ] || continue

	if metal=$(measure "$(field params.radius_cm)" "$(field params.lid)"); then
		lode tell "$study" "$(field number)" "metal_cm2=$metal"
	else
		lode tell "$study" "$(field number)" --failed "the measurement broke"
	fi
done
lode best "$study"
