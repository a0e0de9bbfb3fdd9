# Sourced by the scripts that run qualitygate elsewhere. It makes a module with findings of
# each kind, enters it, and leaves the checkout in $checkout.
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/shop é" && cd "$work/shop é"
awk '/^-- .* --$/ { file = $2; system("mkdir -p $(dirname " file ")"); next } file { print > file }' "$checkout/cmd/qualitygate/testdata/editor.txtar"

# exits STATUS COMMAND... fails unless the command ends with that status.
exits() {
	local status=0
	"${@:2}" || status=$?
	((status == $1)) || { echo "FAIL: ${*:2} ended with $status, want $1" >&2 && return 1; }
}

# same STATUS ARGUMENT... fails unless the function `foreign` prints what the native binary does.
same() {
	exits "$1" qualitygate "${@:2}" >"$work/native" 2>/dev/null
	exits "$1" foreign "${@:2}" >"$work/foreign"
	test -s "$work/native"
	diff "$work/native" "$work/foreign"
	echo "same: ${*:2}"
}
