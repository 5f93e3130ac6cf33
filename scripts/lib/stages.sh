# shellcheck shell=bash
# Times the stages of a long script. Source setup.sh first.

STAGE_TIMES=()

as_minutes() { printf '%3d:%02d' $(($1 / 60)) $(($1 % 60)); }

# stage NAME COMMAND...
stage() {
    local started=$SECONDS
    say "== $1"
    "${@:2}"
    STAGE_TIMES+=("$(as_minutes $((SECONDS - started)))  $1")
    say "== ${STAGE_TIMES[-1]}"
}

list_stage_times() {
    printf '%s\n' "" "${STAGE_TIMES[@]}" "$(as_minutes $SECONDS)  in all" >&2
}
