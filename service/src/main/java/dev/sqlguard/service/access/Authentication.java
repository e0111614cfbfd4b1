package dev.sqlguard.service.access;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.RateLimiter;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.health.v1.HealthGrpc;
import java.net.InetSocketAddress;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a call through only with every credential that the server asks for. Health needs none. */
public final class Authentication implements ServerInterceptor {
  static final Metadata.Key<String> HEADER =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  static final String SCHEME = "Bearer ";
  private static final Logger LOG = LoggerFactory.getLogger(Authentication.class);

  private final boolean needsCertificate;
  private final Optional<Tokens> tokens;
  private final RateLimiter complaints = RateLimiter.create(0.2);

  public Authentication(boolean needsCertificate, Optional<Tokens> tokens) {
    this.needsCertificate = needsCertificate;
    this.tokens = tokens;
  }

  @Override
  public <I, O> ServerCall.Listener<I> interceptCall(
      ServerCall<I, O> call, Metadata headers, ServerCallHandler<I, O> next) {
    if (HealthGrpc.SERVICE_NAME.equals(call.getMethodDescriptor().getServiceName())) {
      return next.startCall(call, headers);
    }
    String address =
        call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress peer
            ? HostAndPort.fromParts(peer.getHostString(), peer.getPort()).toString()
            : "";
    Identity identity;
    try {
      identity = identify(call, headers, address);
    } catch (StatusException refusal) {
      if (complaints.tryAcquire()) {
        LOG.warn("refused a call from {}: {}", address, refusal.getStatus().getDescription());
      }
      call.close(refusal.getStatus(), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    return Contexts.interceptCall(
        Context.current().withValue(Identity.KEY, identity), call, headers, next);
  }

  private Identity identify(ServerCall<?, ?> call, Metadata headers, String address)
      throws StatusException {
    if (!needsCertificate) {
      return new Identity(address, tokenName(headers), "", List.of());
    }
    SSLSession session = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
    try {
      if (session != null && session.getPeerCertificates()[0] instanceof X509Certificate leaf) {
        return new Identity(
            address, tokenName(headers), leaf.getSubjectX500Principal().getName(), names(leaf));
      }
      throw noCertificate();
    } catch (SSLPeerUnverifiedException | CertificateParsingException e) {
      throw noCertificate();
    }
  }

  private static List<String> names(X509Certificate leaf) throws CertificateParsingException {
    Collection<List<?>> names = leaf.getSubjectAlternativeNames();
    return names == null
        ? List.of()
        : names.stream()
            .map(name -> name.get(1))
            .filter(String.class::isInstance)
            .map(String.class::cast)
            .toList();
  }

  private String tokenName(Metadata headers) throws StatusException {
    if (tokens.isEmpty()) {
      return "";
    }
    String header = headers.get(HEADER);
    if (header == null || !Ascii.toLowerCase(header).startsWith(Ascii.toLowerCase(SCHEME))) {
      throw refusal("a token is required, in the header `authorization: Bearer TOKEN`");
    }
    return tokens
        .get()
        .nameOf(header.substring(SCHEME.length()).strip())
        .orElseThrow(() -> refusal("the token is not accepted"));
  }

  private static StatusException noCertificate() {
    return refusal("a client certificate from an authority that the server trusts is required");
  }

  private static StatusException refusal(String why) {
    return Status.UNAUTHENTICATED.withDescription(why).asException();
  }
}
