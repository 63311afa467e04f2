#!/bin/sh
# Stands in for wrappers that are seldom installed, or cannot work in a sandbox.
# It drops the wrapper's own arguments and runs the rest. Used in any other way
# it runs nothing.

name=${0##*/}
valued=         # the options that take a value
assignments=    # whether NAME=value may precede the command

case $name in
sudo)
	valued='-u --user -g --group -h --host -p --prompt -C -R -T -U'
	assignments=yes
	;;
doas) valued='-u' ;;
time) valued='-f --format -o --output' ;;
caffeinate) valued='-t -w' ;;
dotenv) valued='-e -v' ;;
rtk) [ "$1" = proxy ] && shift ;;
direnv)
	[ "$1" = exec ] && [ $# -gt 2 ] || exit 0
	shift 2
	;;
mise)
	[ "$1" = exec ] || [ "$1" = x ] || exit 0
	while [ $# -gt 0 ] && [ "$1" != -- ]; do
		case $1 in -c | --command) exec sh -c "$2" ;; esac
		shift
	done
	;;
uv | poetry | op)
	[ "$1" = run ] || exit 0
	valued='--with --python -p --project --package --extra --group --env-file'
	shift
	;;
bundle | pnpm)
	[ "$1" = exec ] || exit 0
	shift
	;;
esac

while [ $# -gt 0 ]; do
	case $name:$1 in
	*:--)
		shift
		break
		;;
	*:--help | *:--version | sudo:-[lvVKe]) exit 0 ;;
	sudo:-D | sudo:--chdir | uv:--directory) cd "$2" && shift || exit ;;
	sudo:--chdir=* | uv:--directory=*) cd "${1#*=}" || exit ;;
	*:-?*) case " $valued " in *" $1 "*) [ $# -gt 1 ] && shift ;; esac ;;
	*) break ;;
	esac
	shift
done

[ -n "$assignments" ] && [ $# -gt 0 ] && exec env "$@"
exec "$@"
