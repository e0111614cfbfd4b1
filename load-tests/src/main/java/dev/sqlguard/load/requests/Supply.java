package dev.sqlguard.load.requests;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.sqlguard.v1.CheckRequest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Deals a corpus out, written cases and public pairs by turns. A list that runs out starts again.
 * Every supply of one corpus deals the same sequence.
 */
public final class Supply {
  private final Corpus corpus;
  private final Iterator<CheckRequest> written;
  private final Iterator<CheckRequest> pairs;
  private final Iterator<CheckRequest> plans;
  private boolean pairNext = true;

  public Supply(Corpus corpus) {
    this.corpus = corpus;
    written = Iterators.cycle(corpus.written());
    pairs = Iterators.cycle(corpus.pairs());
    // From the far end, so that plans meet the cases dealt as single requests as late as can be.
    plans =
        Iterators.cycle(Lists.reverse(corpus.written()).stream().filter(Supply::isPlan).toList());
  }

  public CheckRequest next() {
    pairNext = !pairNext;
    return pairNext && pairs.hasNext() ? pairs.next() : written.next();
  }

  public List<CheckRequest> take(int count) {
    return Stream.generate(this::next).limit(count).toList();
  }

  /** Each held-out case once, with a public pair for each, up to about {@code most} requests. */
  public List<CheckRequest> heldOut(int most) {
    List<CheckRequest> requests = new ArrayList<>();
    for (CheckRequest request : corpus.heldOut()) {
      if (requests.size() >= most) {
        break;
      }
      requests.add(request);
      if (pairs.hasNext()) {
        requests.add(pairs.next());
      }
    }
    return requests;
  }

  /** A written case with earlier steps. */
  public CheckRequest plan() {
    if (!plans.hasNext()) {
      throw new IllegalStateException("no case has a history to make a plan of");
    }
    return plans.next();
  }

  private static boolean isPlan(CheckRequest request) {
    return request.getHistoryCount() > 0
        && request.getHistoryList().stream().noneMatch(it -> it.getAction().getTool().isEmpty());
  }
}
