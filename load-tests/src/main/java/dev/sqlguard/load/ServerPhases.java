package dev.sqlguard.load;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.sqlguard.load.drive.Call;
import dev.sqlguard.load.drive.Client;
import dev.sqlguard.load.report.Results;
import dev.sqlguard.load.report.Rpc;
import dev.sqlguard.load.requests.Supply;
import dev.sqlguard.v1.CheckRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The phases that load a server over gRPC. They share one server, warmed once. */
final class ServerPhases {
  private static final int BULK_SIZE = 100;
  private static final int REPEATED = 100;

  private final Bench bench;
  private final Options options;
  private final Server server;
  private final Client client;
  private final Supply supply;
  private final double unit;

  private ServerPhases(Bench bench, Server server) {
    this.bench = bench;
    this.server = server;
    options = bench.options();
    client = server.client();
    supply = bench.others();
    unit = options.seconds();
  }

  /** Runs {@code comparisons} just after the bulk rows, while the server is idle. */
  static void run(Bench bench, Step comparisons) throws IOException, InterruptedException {
    try (Server server = Server.open(bench)) {
      new ServerPhases(bench, server).run(bench.options().phases(), comparisons);
    }
  }

  private void run(Set<Phase> phases, Step comparisons) throws IOException, InterruptedException {
    warmUp();
    if (phases.contains(Phase.BATCH)) {
      throughput();
    }
    comparisons.run(bench);
    // The judged runs go first, while written cases that this server has not seen are left.
    if (phases.contains(Phase.CHECK)) {
      sweep(Rpc.CHECK, 0.8 * unit);
    }
    if (phases.contains(Phase.PLAN)) {
      sweep(Rpc.PLAN, 0.4 * unit);
    }
    if (phases.contains(Phase.BATCH)) {
      sweep(Rpc.BATCH, 0.4 * unit);
    }
    if (phases.contains(Phase.SOAK)) {
      soak();
    }
    server
        .memory()
        .ifPresent(it -> bench.results().put(Results.PEAK, it.peakMb(), "MB", "since its start"));
  }

  private void warmUp() throws InterruptedException {
    // A cold server overruns the budget of single checks, so the calls without one go first.
    server.saturate(
        "Warm-up, CheckBatch",
        Stream.generate(calls(Rpc.BATCH)).limit(options.count(400 / Rpc.BATCH_SIZE)),
        options.inFlight,
        3 * unit);
    server.saturate(
        "Warm-up, every call",
        Stream.generate(mixed()).limit(options.count(100)),
        options.inFlight,
        1.5 * unit);
  }

  private void throughput() throws InterruptedException {
    List<CheckRequest> compared = bench.compared();
    inBulk(Results.BATCH, compared, 2 * unit);
    List<CheckRequest> heldOut = supply.heldOut(compared.size());
    if (!heldOut.isEmpty()) {
      inBulk(Results.HELD_OUT, heldOut, 1.5 * unit);
    }
    List<CheckRequest> few = compared.subList(0, Math.min(REPEATED, compared.size()));
    List<CheckRequest> repeats =
        Stream.generate(() -> few).limit(options.count(1)).flatMap(List::stream).toList();
    inBulk("CheckBatch, repeated requests", repeats, 0.4 * unit);
  }

  private void inBulk(String name, List<CheckRequest> requests, double mostSeconds)
      throws InterruptedException {
    // Two at least, so that the server has work while an answer and the next batch travel.
    int inFlight = Math.max(2, options.inFlight / 4);
    server.saturate(
        name,
        Lists.partition(requests, BULK_SIZE).stream().map(client::batch),
        inFlight,
        mostSeconds);
  }

  private void sweep(Rpc rpc, double seconds) throws InterruptedException {
    double saturation =
        server.saturate(rpc.saturated(), Stream.generate(calls(rpc)), options.inFlight, seconds);
    for (int percent : Rpc.PERCENTS) {
      double rate = saturation * percent / 100;
      double length = rpc == Rpc.CHECK && percent == 50 ? judgedSeconds(rate) : seconds;
      server.offer(rpc.at(percent), calls(rpc), rate, length);
    }
  }

  /** Long enough for a 99th percentile: by default 2,000 calls, or on a slow server 1,200. */
  private double judgedSeconds(double rate) {
    double usual = Doubles.constrainToRange(options.count(200) / rate, 1.5 * unit, 4 * unit);
    return Doubles.constrainToRange(options.count(120) / rate, usual, 10 * unit);
  }

  private void soak() throws InterruptedException {
    double saturation =
        server.saturate(
            "Every call, saturated", Stream.generate(mixed()), options.inFlight, unit / 2);
    Optional<Memory.Watch> watch = server.memory().map(Memory::watch);
    try {
      server.offer(Results.SOAK, mixed(), saturation / 2, 60 * options.soakMinutes);
    } finally {
      watch.ifPresent(it -> it.finish(bench.results()));
    }
  }

  /** Eight single checks to each batch and plan. */
  private Supplier<Call> mixed() {
    List<Rpc> round = new ArrayList<>(List.of(Rpc.BATCH, Rpc.PLAN));
    round.addAll(Collections.nCopies(8, Rpc.CHECK));
    Iterator<Rpc> kinds = Iterators.cycle(round);
    return () -> calls(kinds.next()).get();
  }

  private Supplier<Call> calls(Rpc rpc) {
    return switch (rpc) {
      case CHECK -> () -> client.check(supply.next());
      case BATCH -> () -> client.batch(supply.take(Rpc.BATCH_SIZE));
      case PLAN -> () -> client.plan(supply.plan());
    };
  }
}
