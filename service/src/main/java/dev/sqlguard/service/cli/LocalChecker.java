package dev.sqlguard.service.cli;

import dev.sqlguard.service.grpc.Errors;
import dev.sqlguard.service.guard.Cutoff;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.CheckResult;
import java.util.concurrent.CompletableFuture;

/** Checks in this process. */
final class LocalChecker extends Checker {
  private final Guard guard;

  LocalChecker(Guard guard) {
    this.guard = guard;
  }

  @Override
  CompletableFuture<CheckResult> submit(CheckRequest request) {
    return Errors.result(
        request.getId(), guard.checkInBulk(request, Cutoff.never(), Cutoff.never()));
  }

  @Override
  public void close() {
    guard.close();
  }
}
