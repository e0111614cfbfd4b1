# shellcheck shell=sh disable=SC2154
# How the JVM is started, for a release's bin/sqlguard and a checkout's ./sqlguard alike.
# They set $home (which holds models/ and examples/) and $lib (the jars and native/).

fail() {
  echo "sqlguard: $*" >&2
  exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "needs Java, 17 or later, and cannot find $java"
classes=$lib/classes.jsa

# Replaces this shell with the JVM. Options are put in front of the arguments, last first, so
# JAVA_OPTS ends up after all of ours and overrides them.
launch() {
  native=$lib/native
  for tokenizer in "$native"/libtokenizers.*; do break; done

  set -f
  # shellcheck disable=SC2086 # JAVA_OPTS holds several words.
  set -- ${JAVA_OPTS:-} -jar "$lib/sqlguard.jar" "$@"
  set +f

  # Unless told not to, DJL calls the cloud metadata address and reports its use.
  export OPT_OUT_TRACKING=true DJL_OFFLINE=true
  set -- -DOPT_OUT_TRACKING=true -Dai.djl.offline=true "-Dsqlguard.home=$home" "$@"

  # The build unpacked these. Left alone, each library would unpack its own into the home folder
  # or /tmp, and DJL would load whatever another user had left in /tmp/.djl.ai.
  set -- "-DPYTORCH_LIBRARY_PATH=$native/torch" "-DRUST_LIBRARY_PATH=$tokenizer" \
    "-DENGINE_CACHE_DIR=$native" "-Djava.library.path=$native" "-Dorg.sqlite.lib.path=$native" \
    "-Dlibrary.jline.path=$native" "-Djna.boot.library.path=$native" -Djna.nounpack=true \
    -XX:+PerfDisableSharedMem "$@"

  # Most of a check is PyTorch's. The optimising compiler would spend minutes of processor time on
  # the rest, just when a new replica is needed.
  set -- -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m "$@"

  # A check runs through megabytes of code and new objects, and misses fewer pages when they are
  # large. The JVM warns of this option, or refuses it, where the system has no such pages.
  case $(cat /sys/kernel/mm/transparent_hugepage/enabled 2>/dev/null) in
    *'[always]'* | *'[madvise]'*) set -- -XX:+UseTransparentHugePages "$@" ;;
  esac

  # The heap starts small and grows only for what is live. The rest of a container's memory is
  # for PyTorch and the network's buffers.
  set -- -XX:MaxRAMPercentage=40 -XX:ErgoHeapSizeLimit=2g -XX:+ExitOnOutOfMemoryError "$@"
  case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} " in
    *-XX:+Use*GC\ *) ;; # The JVM refuses two collectors.
    *) set -- -XX:+UseSerialGC -XX:InitialRAMPercentage=0 -XX:NewSize=48m -XX:MaxNewSize=48m \
      -XX:OldSize=64m -XX:MetaspaceSize=128m "$@" ;;
  esac
  # glibc would keep freed memory in up to eight arenas a core.
  export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-$(nproc 2>/dev/null || echo 2)}"

  # The JVM's own messages would go to standard output. It passes over classes that do not fit it.
  [ ! -s "$classes" ] || set -- "-XX:SharedArchiveFile=$classes" "$@"
  set -- -XX:+DisplayVMOutputToStderr -Xlog:disable '-Xlog:all=warning,cds*=off:stderr' "$@"

  [ ! -t 0 ] || set -- -Dsqlguard.terminal.in=true "$@"
  [ ! -t 1 ] || set -- -Dsqlguard.terminal.out=true "$@"
  [ ! -t 2 ] || set -- -Dsqlguard.terminal.err=true "$@"

  # In an ASCII locale the JVM would garble other characters in arguments and file names.
  if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
    export LC_ALL=C.UTF-8
  fi
  exec "$java" -Dfile.encoding=UTF-8 "$@"
}

# Saves the classes that a check loads, parsed and verified, for this JVM to map at later starts.
# It fails unless the models answered, which also makes it a test of the installation.
share_classes() (
  cd "$lib" && [ -w . ] || fail "cannot write to $lib"
  rm -f "$classes"
  # A relative name, since JAVA_OPTS is split at spaces.
  draft=classes.$$.draft
  JAVA_OPTS="${JAVA_OPTS:-} -XX:ArchiveClassesAtExit=$draft"
  answers=$(launch check --json "$home/examples/requests.jsonl") || true
  [ -s "$draft" ] || fail "$java saved no classes${answers:+: it may need java -Xshare:dump first}"
  chmod 644 "$draft" && mv "$draft" "$classes"
  case $answers in
    *'"degraded":true'* | '') fail "the models did not answer the examples" ;;
  esac
)
