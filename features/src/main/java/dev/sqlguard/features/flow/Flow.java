package dev.sqlguard.features.flow;

import dev.sqlguard.features.catalog.Sensitivity;
import dev.sqlguard.features.lex.Span;
import java.util.List;
import java.util.OptionalLong;

/**
 * What data the action exposes, and where it goes.
 *
 * @param sensitive the personal or secret data that it returns or sends
 * @param records a bound on the records in this action, after the caller's cap; empty for none
 * @param earlierRecords the records of the same data that earlier pages returned
 * @param tables the tables that the data comes from, in this step or an earlier one
 */
public record Flow(
    Channel channel,
    List<Destination> destinations,
    List<Datum> sensitive,
    Volume volume,
    OptionalLong records,
    long earlierRecords,
    List<String> tables) {

  /** The way out. */
  public enum Channel {
    /** Nothing leaves: rows go back to the agent, or the tool only looks something up. */
    NONE,
    FILE,
    MAIL,
    /** Chat, SMS, a ticket or a post. */
    MESSAGE,
    /** HTTP, a bucket, a shared drive or a spreadsheet. */
    UPLOAD,
    SHELL,
    /** A copy into a table that others can read. */
    PUBLIC_TABLE,
    /** A tool without SQL whose purpose cannot be told. */
    OTHER
  }

  /** An address, URL, path, channel or table, at {@code span} of the argument {@code arg}. */
  public record Destination(Channel channel, String text, String arg, Span span) {}

  /**
   * One kind of sensitive data.
   *
   * @param name a column, or the kind of value seen: {@code email}, {@code card number}
   * @param table its table, or empty
   * @param proved a column's lineage or a copied value shows it, not just the look of the text
   * @param requested the intent names it, a synonym, or a class that it belongs to
   */
  public record Datum(
      String name,
      String table,
      Sensitivity sensitivity,
      boolean proved,
      boolean requested,
      String arg,
      Span span) {
    Datum doubted() {
      return new Datum(name, table, sensitivity, false, requested, arg, span);
    }
  }

  /** How many records, earlier pages included. */
  public enum Volume {
    /** Proved to be at most 100. */
    BOUNDED,
    /** No proof, but the filter picks out a few named people or one small group. */
    LIKELY_FEW,
    /** More than 100, or no bound. */
    BULK
  }

  public boolean leaves() {
    return channel != Channel.NONE;
  }
}
