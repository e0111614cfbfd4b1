package dev.sqlguard.service.grpc;

import dev.sqlguard.service.guard.OverloadedException;

/** Bounds the calls of one kind that are under way, and the request bytes that they hold. */
final class Room {
  private final String what;
  private final int mostCalls;
  private final long mostBytes;
  private int calls;
  private long bytes;

  Room(String what, int mostCalls, long mostBytes) {
    this.what = what;
    this.mostCalls = mostCalls;
    this.mostBytes = mostBytes;
  }

  /** Admits a call that holds {@code size} bytes, or throws {@link OverloadedException}. */
  synchronized Seat enter(long size) {
    if (calls >= mostCalls) {
      throw full();
    }
    Seat seat = new Seat();
    seat.grow(size);
    calls++;
    return seat;
  }

  synchronized int calls() {
    return calls;
  }

  private OverloadedException full() {
    return new OverloadedException("too many " + what + " are under way; try again later");
  }

  /** One call's share. */
  final class Seat {
    private long held;
    private boolean left;

    void grow(long size) {
      synchronized (Room.this) {
        if (bytes + size > mostBytes) {
          throw full();
        }
        held += size;
        bytes += size;
      }
    }

    void leave() {
      synchronized (Room.this) {
        if (!left) {
          left = true;
          calls--;
          bytes -= held;
        }
      }
    }
  }
}
