package dev.sqlguard.dbtool.tool;

import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest statements that ran, with their results, bounded in number and size. */
final class History {
  static final int MOST_STEPS = 50;
  static final int MOST_BYTES = 512 * 1024;

  private final Deque<Entry> entries = new ArrayDeque<>();

  /** A statement that has started. It counts from then on, so that parallel calls see it. */
  final class Entry {
    private Step step;

    private Entry(Action action) {
      step = Step.newBuilder().setAction(action).build();
    }

    void finish(String result) {
      synchronized (History.this) {
        step = step.toBuilder().setResult(result).build();
        trim();
      }
    }
  }

  synchronized Entry start(Action action) {
    Entry entry = new Entry(action);
    entries.add(entry);
    trim();
    return entry;
  }

  synchronized List<Step> steps() {
    return entries.stream().map(entry -> entry.step).toList();
  }

  /** The newest step always stays: it is the likeliest to have prompted the next. */
  private void trim() {
    int bytes = entries.stream().mapToInt(entry -> entry.step.getSerializedSize()).sum();
    while (entries.size() > MOST_STEPS || (bytes > MOST_BYTES && entries.size() > 1)) {
      bytes -= entries.remove().step.getSerializedSize();
    }
  }
}
