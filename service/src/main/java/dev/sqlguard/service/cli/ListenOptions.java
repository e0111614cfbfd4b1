package dev.sqlguard.service.cli;

import dev.sqlguard.service.access.Tls;
import dev.sqlguard.service.access.Tokens;
import dev.sqlguard.service.grpc.Listening;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where the server listens and whom it lets in. A picocli mixin. */
final class ListenOptions {
  static final int PORT = 50051;
  private static final Logger LOG = LoggerFactory.getLogger(ListenOptions.class);

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port; 0 takes a free one and prints it. Default: ${DEFAULT-VALUE}.")
  private int port = PORT;

  @Option(
      names = "--health-port",
      paramLabel = "N",
      description = "A second port with health checks alone, without TLS or tokens.")
  private @Nullable Integer healthPort;

  @Option(
      names = "--max-connection-age",
      paramLabel = "TIME",
      description = "Have clients reconnect after about this long, such as 5m. No call is cut.")
  private @Nullable String connectionAge;

  @Mixin final KeyPairOptions keyPair = new KeyPairOptions();

  @Option(
      names = "--tls-client-ca",
      paramLabel = "FILE",
      description = "Require a client certificate from one of these authorities, in PEM.")
  private @Nullable Path clientAuthority;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Require a bearer token from this file: TOKEN or NAME: TOKEN, one a line.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--allow-unauthenticated",
      description = "Listen beyond loopback with neither tokens nor client certificates.")
  private boolean allowUnauthenticated;

  @Option(
      names = "--allow-cleartext-tokens",
      description = "Take tokens beyond loopback without TLS, as behind a service mesh.")
  private boolean allowCleartextTokens;

  /** Checks the options and reads the credentials. It opens no socket. */
  Listening listening() {
    InetSocketAddress address = new InetSocketAddress(host, inRange("--port", port));
    if (address.isUnresolved()) {
      throw new UsageException("--host " + host + ": no such address");
    }
    if (healthPort != null && healthPort == port && port != 0) {
      throw new UsageException("--health-port must differ from --port");
    }
    Optional<Tls.KeyPair> own = keyPair.given();
    if (own.isEmpty() && clientAuthority != null) {
      throw new UsageException("--tls-client-ca needs --tls-cert and --tls-key");
    }
    if (!address.getAddress().isLoopbackAddress()) {
      requireConsent(own.isPresent());
    }
    return new Listening(
        address,
        own.map(pair -> Tls.server(pair, Optional.ofNullable(clientAuthority))),
        Optional.ofNullable(tokenFile).map(Tokens::accepted),
        healthPort == null
            ? OptionalInt.empty()
            : OptionalInt.of(inRange("--health-port", healthPort)),
        Optional.ofNullable(connectionAge).map(ListenOptions::age));
  }

  private void requireConsent(boolean tls) {
    if (tokenFile == null && clientAuthority == null) {
      if (!allowUnauthenticated) {
        throw new UsageException(
            "--host "
                + host
                + " is beyond loopback, and callers would not be authenticated: give --token-file"
                + " or --tls-client-ca, or else --allow-unauthenticated");
      }
      LOG.warn("callers are not authenticated: keep {} on a trusted network", host);
    } else if (!tls) {
      if (!allowCleartextTokens) {
        throw new UsageException(
            "--host "
                + host
                + " is beyond loopback, and tokens would travel in clear text: give --tls-cert"
                + " and --tls-key, or else --allow-cleartext-tokens");
      }
      LOG.warn("tokens travel in clear text: keep {} on an encrypted network", host);
    }
  }

  private static int inRange(String option, int port) {
    if (port < 0 || port > 65535) {
      throw new UsageException(option + " must be from 0 to 65535");
    }
    return port;
  }

  private static Duration age(String text) {
    String expected = "--max-connection-age must be a time from 1s to 8760h, such as 90s or 5m";
    try {
      Duration age = Duration.parse("PT" + text);
      if (age.toSeconds() < 1 || age.toHours() > 8760) {
        throw new UsageException(expected);
      }
      return age;
    } catch (DateTimeParseException e) {
      throw new UsageException(expected, e);
    }
  }
}
