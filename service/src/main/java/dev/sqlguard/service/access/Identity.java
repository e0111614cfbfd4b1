package dev.sqlguard.service.access;

import io.grpc.Context;
import java.util.List;

/**
 * Who is calling. What is not known is empty.
 *
 * @param token the name of the token, never the token
 * @param subject that of the client's certificate
 * @param alternativeNames its URI, DNS and other names, such as a SPIFFE id
 */
public record Identity(
    String address, String token, String subject, List<String> alternativeNames) {
  public static final Identity UNKNOWN = new Identity("", "", "", List.of());

  static final Context.Key<Identity> KEY = Context.keyWithDefault("identity", UNKNOWN);

  /** The caller of the RPC that this thread is handling. */
  public static Identity current() {
    return KEY.get();
  }
}
