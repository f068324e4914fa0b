# Runs named steps, side by side or in turn, and times them. Source it from a script that has "set -euo pipefail".
#
# A step's output is printed whole when the step ends. The outermost script prints the table of times, which includes
# the steps of the scripts that it calls.

if [[ -z ${STEPS_FOLDER:-} ]]; then
	STEPS_FOLDER=$(mktemp -d)
	STEPS_BEGAN=$(date +%s)
	export STEPS_FOLDER STEPS_BEGAN
	trap 'wait; print_table; rm -r "$STEPS_FOLDER"' EXIT
else
	trap wait EXIT
fi

# step NAME COMMAND... runs a command, and returns its status.
step() {
	local name=$1 log status=0 result=ok
	shift
	local began=$(($(date +%s) - STEPS_BEGAN))
	log=$(mktemp "$STEPS_FOLDER/log.XXXXXX")
	print_alone echo "--- $name: started at $began s"

	local TIMEFORMAT='%0R %0U %0S'
	{ time "$@" </dev/null >"$log" 2>&1; } 2>"$log.time" || status=$?
	((status == 0)) || result=FAILED

	local wall user system
	read -r wall user system < <(tail -1 "$log.time") # the shell may first have said that a signal ended the command
	printf '%-24s %6d %6d %6d  %s\n' "$name" "$began" "$wall" $((user + system)) "$result" >>"$STEPS_FOLDER/times"
	print_alone print_log "=== $name: $result in $wall s" "$log"
	return "$status"
}

# start NAME COMMAND... runs a step in the background. To learn its status, pass $! to wait.
start() {
	(
		trap - INT # a background job would ignore Ctrl-C
		step "$@"
	) &
}

# print_alone COMMAND... runs a command while no other step prints.
print_alone() {
	until mkdir "$STEPS_FOLDER/lock" 2>/dev/null; do sleep 0.05; done
	"$@" || true # a closed pipe must not keep the lock
	rmdir "$STEPS_FOLDER/lock"
}

print_log() {
	echo "$1"
	cat "$2"
}

print_table() {
	printf '\n%-24s %6s %6s %6s\n' step start wall CPU
	cat "$STEPS_FOLDER/times"
	printf '%-24s %6s %6d  seconds\n' total '' $(($(date +%s) - STEPS_BEGAN))
}
