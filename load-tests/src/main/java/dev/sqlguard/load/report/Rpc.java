package dev.sqlguard.load.report;

import java.util.List;

/** A kind of call whose latency is measured against load. */
public enum Rpc {
  CHECK("Check"),
  BATCH("CheckBatch of 10"),
  PLAN("CheckPlan");

  public static final int BATCH_SIZE = 10;
  public static final List<Integer> PERCENTS = List.of(25, 50, 75, 90);

  private final String title;

  Rpc(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** The name of its closed-loop run. */
  public String saturated() {
    return title + ", saturated";
  }

  /** The name of its open-loop run at a share of saturation. */
  public String at(int percent) {
    return title + " at " + percent + "%";
  }
}
