# Attaches to a pane on another host: attach.sh HOST ASK_QUEUE SSH_ARGUMENTS...
# The host cannot act as the human, so F2 there detaches with code 75, and the queue opens on this machine.
host=$1 queue=$2
shift 2
while :; do
  "$@"
  code=$?
  [ $code = 75 ] || break
  # The console takes standard error for itself, and the queue draws on it.
  "$queue" 2>&1 || exit 0
done
if [ $code = 255 ]; then
  # tmux had no chance to switch its screen, mouse, focus, paste and key modes off.
  printf '\033[?1000l\033[?1002l\033[?1003l\033[?1006l\033[?1004l\033[?2004l\033[>4m\033[r\033[m\033[?1049l\033[?25h'
  echo "the link to $host broke, and the ling keeps running; attach again when it is back" >&2
fi
exit $code
