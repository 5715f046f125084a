# What the manual's shell examples run among. reader.py sets SERVER and METRICS to addresses on loopback.

running=

# A server or a follower runs until the next one starts or the block ends, and must then exit with 0.
stop_running() {
  [ -n "$running" ] || return 0
  kill "$running"
  wait "$running"
  running=
}

# start_until URL PATTERN ARGUMENT...
start_until() {
  stop_running
  "$(type -P logsmelt)" "${@:3}" &
  running=$!
  until command curl --silent "$1" | grep "$2" >/dev/null; do
    kill -0 "$running"
    sleep 0.02
  done
}

logsmelt() {
  case " $* " in
    " serve "*" --listen "* | " serve --listen "*) start_until "$SERVER/healthz" . "$@" ;;
    " serve "*) start_until "$SERVER/healthz" . "$@" --listen "$SERVER" ;;
    *" --follow - "*) command logsmelt "$@" ;;
    *" --follow "*kafka://*) start_until "$METRICS/metrics" '^logsmelt_batches_total [1-9]' "$@" --metrics "$METRICS" ;;
    *" --follow "*) start_until "$METRICS/healthz" . "$@" --metrics "$METRICS" ;;
    " simulate "*) command logsmelt "$@" --limit 200 ;;
    *) command logsmelt "$@" ;;
  esac
}

# curl refuses -f beside --fail-with-body.
curl() {
  case $1 in
    -f*) command curl --silent --show-error "$@" ;;
    *) command curl --silent --show-error --fail-with-body "$@" ;;
  esac
}

# A machine with groff need not have man.
man() { test "$*" = "-l -" && groff -man -Tutf8; }

# The other host is a folder of its name.
scp() { mkdir -p "${2%:}" && cp "$1" "${2%:}"; }
ssh() { (cd "$1" && bash -e -c "$2"); }

# Nothing here may change the machine or fetch anything. A test that can do better defines its own.
sudo() {
  local word
  for word; do
    case $word in
      "$PWD"/* | /dev/stdin) ;;
      /*) echo "$word is outside the scratch folder: see TOP_FOLDERS in reader.py" >&2 && return 1 ;;
    esac
  done
  "$@"
}
useradd() { :; }
systemctl() { test -f "etc/systemd/system/${*: -1}.service"; }
for name in hive make micromamba mysql nginx npm pip; do
  eval "$name() { echo 'this page has no stand-in for $name' >&2; return 127; }"
done
