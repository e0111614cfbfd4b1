package dev.sqlguard.service.access;

import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.buffer.ByteBufAllocator;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSessionContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * TLS from PEM files, following them as they change. The whole context is replaced, so that no
 * session made under a withdrawn authority can be resumed.
 */
public final class Tls extends SslContext {
  private static final Logger LOG = LoggerFactory.getLogger(Tls.class);

  /** A certificate chain, leaf first, and its private key. They may be one file. */
  public record KeyPair(Path certificate, Path key) {}

  private final Supplier<SslContext> current;
  private final boolean hasAuthority;

  private Tls(
      Optional<KeyPair> own,
      Optional<Path> authority,
      Function<List<SecretFile>, SslContextBuilder> start) {
    hasAuthority = authority.isPresent();
    List<Path> paths = new ArrayList<>();
    own.ifPresent(pair -> paths.addAll(List.of(pair.certificate(), pair.key())));
    authority.ifPresent(paths::add);
    // A certificate and its key are seldom replaced in the same instant.
    current =
        new Reloading<>(
            paths,
            files -> build(start.apply(files), files, authority.isPresent()),
            last -> last,
            "the earlier certificates stay in use");
  }

  /** For a server. With {@code clientAuthority}, it asks callers for a certificate. */
  public static Tls server(KeyPair own, Optional<Path> clientAuthority) {
    // Optional, so that a health probe needs none. Authentication refuses every other call.
    ClientAuth clients = clientAuthority.isPresent() ? ClientAuth.OPTIONAL : ClientAuth.NONE;
    return new Tls(
        Optional.of(own),
        clientAuthority,
        files -> {
          List<X509Certificate> chain = chain(files.get(0));
          return GrpcSslContexts.configure(
                  SslContextBuilder.forServer(Pem.key(files.get(1), chain.get(0)), chain))
              .clientAuth(clients);
        });
  }

  /** For a client. Without {@code authority}, it trusts what the JVM does. */
  public static Tls client(Optional<KeyPair> own, Optional<Path> authority) {
    return new Tls(
        own,
        authority,
        files -> {
          SslContextBuilder builder = GrpcSslContexts.forClient();
          if (own.isPresent()) {
            List<X509Certificate> chain = chain(files.get(0));
            builder.keyManager(Pem.key(files.get(1), chain.get(0)), chain);
          }
          return builder;
        });
  }

  /** Whether an authority was given: on a server, that callers need a certificate. */
  public boolean hasAuthority() {
    return hasAuthority;
  }

  private static List<X509Certificate> chain(SecretFile file) {
    List<X509Certificate> chain = Pem.certificates(file);
    try {
      chain.get(0).checkValidity();
    } catch (CertificateException e) {
      LOG.warn("{}: the certificate is not valid now ({})", file, e.getMessage());
    }
    return chain;
  }

  private static SslContext build(
      SslContextBuilder builder, List<SecretFile> files, boolean lastIsAuthority) {
    if (lastIsAuthority) {
      builder.trustManager(Pem.certificates(files.get(files.size() - 1)));
    }
    try {
      return builder.protocols("TLSv1.3", "TLSv1.2").build();
    } catch (SSLException e) {
      throw new CredentialException(files + ": cannot set up TLS: " + e.getMessage());
    }
  }

  @Override
  public boolean isClient() {
    return current.get().isClient();
  }

  @Override
  public List<String> cipherSuites() {
    return current.get().cipherSuites();
  }

  @Override
  @SuppressWarnings("deprecation") // gRPC reads it.
  public io.grpc.netty.shaded.io.netty.handler.ssl.ApplicationProtocolNegotiator
      applicationProtocolNegotiator() {
    return current.get().applicationProtocolNegotiator();
  }

  @Override
  public SSLEngine newEngine(ByteBufAllocator allocator) {
    return current.get().newEngine(allocator);
  }

  @Override
  public SSLEngine newEngine(ByteBufAllocator allocator, String host, int port) {
    return current.get().newEngine(allocator, host, port);
  }

  @Override
  public SSLSessionContext sessionContext() {
    return current.get().sessionContext();
  }
}
