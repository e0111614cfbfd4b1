package dev.sqlguard.service.access;

import io.grpc.CallCredentials;
import io.grpc.Metadata;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Sends a token with each call. */
public final class BearerToken extends CallCredentials {
  private final Supplier<String> token;

  public BearerToken(Supplier<String> token) {
    this.token = token;
  }

  @Override
  public void applyRequestMetadata(RequestInfo info, Executor executor, MetadataApplier applier) {
    Metadata headers = new Metadata();
    headers.put(Authentication.HEADER, Authentication.SCHEME + token.get());
    applier.apply(headers);
  }
}
