package dev.sqlguard.features.standing;

import dev.sqlguard.features.request.CallReader;
import java.util.List;

/**
 * What the operator has settled for every request.
 *
 * @param common what holds on every database, listed or not
 */
public record Standing(
    CallReader calls,
    Databases databases,
    Provisions common,
    TrustedDestinations destinations,
    List<Allowance> allowances) {
  /** Nothing is settled but the names of arguments. */
  public static Standing of(CallReader calls) {
    return new Standing(
        calls, Databases.NONE, Provisions.NONE, TrustedDestinations.NONE, List.of());
  }
}
