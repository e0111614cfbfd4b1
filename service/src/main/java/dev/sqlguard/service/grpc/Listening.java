package dev.sqlguard.service.grpc;

import dev.sqlguard.service.access.Tls;
import dev.sqlguard.service.access.Tokens;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Where a server listens, and whom it lets in.
 *
 * @param healthPort a second port on the same address, in plain text, with health alone
 * @param connectionAge when a connection is told to take its new calls elsewhere
 */
public record Listening(
    InetSocketAddress address,
    Optional<Tls> tls,
    Optional<Tokens> tokens,
    OptionalInt healthPort,
    Optional<Duration> connectionAge) {

  /** In plain text, for anyone who can reach the address. */
  public static Listening open(InetSocketAddress address) {
    return new Listening(
        address, Optional.empty(), Optional.empty(), OptionalInt.empty(), Optional.empty());
  }

  public boolean needsCertificate() {
    return tls.filter(Tls::hasAuthority).isPresent();
  }
}
