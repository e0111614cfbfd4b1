package dev.sqlguard.service.cli;

import dev.sqlguard.service.access.Tls;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The certificate that this end of a connection shows. A picocli mixin. */
final class KeyPairOptions {
  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "The certificate chain to present, in PEM.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
  private @Nullable Path key;

  Optional<Tls.KeyPair> given() {
    if (certificate != null && key != null) {
      return Optional.of(new Tls.KeyPair(certificate, key));
    }
    if (certificate != null || key != null) {
      throw new UsageException("--tls-cert and --tls-key go together");
    }
    return Optional.empty();
  }
}
