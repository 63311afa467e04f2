# The heredoc is a pipe of this process's own, made without a fork. Holding the
# FIFO open for reading a moment keeps the open for writing from blocking.
exec 8<<E 9<>/proc/$$/fd/8 7<>@DIR@/calls 6>@DIR@/calls 7<&-

E
IFS=' '
[ -p /proc/$$/fd/9 ] || { echo "$0: this stub needs dash, BusyBox or bash 5.1" >&2 && exit 126; }
echo $$ >&6 || exit 125
{ read -r stub_blank && read -r stub_status stub_next stub_format; } <&9 || exit 125
[ "$stub_next" != run ] || exec "@DIR@/real/${0##*/}" "$@" 6>&- 8<&- 9<&-
if [ "$stub_next" = stdin ]; then
	echo $$ stdin >&6
	@DIR@/cat >&9 2>&-
fi
[ -z "$stub_format" ] || printf "$stub_format" 2>&-
exit "$stub_status"
