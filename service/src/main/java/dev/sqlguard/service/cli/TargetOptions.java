package dev.sqlguard.service.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.sqlguard.service.access.BearerToken;
import dev.sqlguard.service.access.Tls;
import dev.sqlguard.service.access.Tokens;
import io.grpc.ChannelCredentials;
import io.grpc.CompositeChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettySslContextChannelCredentials;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a running server and say how to reach it. A picocli mixin. */
public final class TargetOptions {
  private static final String TOKEN_VARIABLE = "SQLGUARD_TOKEN";

  @Option(
      names = "--target",
      paramLabel = "HOST:PORT",
      description = "Ask a running server instead of loading a model.")
  private @Nullable String target;

  @Option(names = "--tls", description = "Use TLS with --target. Any --tls-* option implies it.")
  private boolean tls;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "The authorities to trust, in PEM. Default: the JVM's.")
  private @Nullable Path authority;

  @Mixin final KeyPairOptions keyPair = new KeyPairOptions();

  @Option(
      names = "--tls-server-name",
      paramLabel = "NAME",
      description = "The name in the server's certificate, if it is not the host of --target.")
  private @Nullable String serverName;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Send the first token of this file. Default: " + TOKEN_VARIABLE + ", if set.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--allow-cleartext-tokens",
      description = "Send the token beyond loopback without TLS, as inside a service mesh.")
  private boolean allowCleartextTokens;

  /** Whether a server is named. Refuses options that would mean nothing without one. */
  public boolean given() {
    if (target == null && (usesTls() || tokenFile != null || allowCleartextTokens)) {
      throw new UsageException("the TLS and token options need --target");
    }
    return target != null;
  }

  /** A checker that asks the server. It connects at the first check. */
  public Checker open() {
    return new RemoteChecker(String.valueOf(target), channel());
  }

  /** A channel to the server, with its credentials, for the caller to finish. */
  public ManagedChannelBuilder<?> channel() {
    ManagedChannelBuilder<?> channel;
    try {
      HostAndPort address =
          HostAndPort.fromString(Strings.nullToEmpty(target)).withDefaultPort(ListenOptions.PORT);
      channel =
          Grpc.newChannelBuilderForAddress(
              address.getHost(), address.getPort(), credentials(address.getHost()));
    } catch (IllegalArgumentException e) {
      throw new UsageException("--target " + target + ": expected HOST:PORT", e);
    }
    try {
      return serverName == null ? channel : channel.overrideAuthority(serverName);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--tls-server-name " + serverName + ": expected a host name", e);
    }
  }

  private boolean usesTls() {
    return tls || authority != null || serverName != null || keyPair.given().isPresent();
  }

  private ChannelCredentials credentials(String host) {
    ChannelCredentials transport =
        usesTls()
            ? NettySslContextChannelCredentials.create(
                Tls.client(keyPair.given(), Optional.ofNullable(authority)))
            : InsecureChannelCredentials.create();
    Optional<Supplier<String>> token = token();
    if (token.isEmpty()) {
      return transport;
    }
    if (!usesTls() && !isLoopback(host) && !allowCleartextTokens) {
      throw new UsageException(
          "the token would travel to "
              + host
              + " in clear text: give --tls or --tls-ca, or else --allow-cleartext-tokens");
    }
    return CompositeChannelCredentials.create(transport, new BearerToken(token.get()));
  }

  private Optional<Supplier<String>> token() {
    if (tokenFile != null) {
      return Optional.of(Tokens.sent(tokenFile));
    }
    String token = Strings.nullToEmpty(System.getenv(TOKEN_VARIABLE)).strip();
    if (token.isEmpty()) {
      return Optional.empty();
    }
    if (!Tokens.wellFormed(token)) {
      throw new UsageException(TOKEN_VARIABLE + " must be one token: ASCII without spaces");
    }
    return Optional.of(() -> token);
  }

  // No name is looked up: what it resolves to can change after this check.
  private static boolean isLoopback(String host) {
    return InetAddresses.isInetAddress(host)
        ? InetAddresses.forString(host).isLoopbackAddress()
        : Ascii.equalsIgnoreCase(host, "localhost");
  }
}
