package dev.sqlguard.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlguard.service.access.Authority;
import dev.sqlguard.service.access.Tls;
import dev.sqlguard.service.config.Policy;
import dev.sqlguard.service.grpc.GuardServer;
import dev.sqlguard.service.grpc.Listening;
import dev.sqlguard.service.guard.Audit;
import dev.sqlguard.service.guard.Guard;
import dev.sqlguard.service.guard.Oversight;
import dev.sqlguard.service.guard.Settings;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Addresses beyond loopback go only to option parsers here, which open no socket. */
class AccessOptionsTest {
  private static final String PAIR = "--tls-cert @own.crt --tls-key @own.key";
  @TempDir Path folder;

  @BeforeEach
  void makeCredentials() throws Exception {
    Tls.KeyPair unused = new Authority(folder).issue("own");
    Files.writeString(folder.resolve("token"), "0123456789abcdef\n");
  }

  private String[] words(String line) {
    return Arrays.stream(line.replace("PAIR", PAIR).split(" ", -1))
        .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
        .toArray(String[]::new);
  }

  private Listening listening(String line) {
    return CommandLine.populateCommand(new ListenOptions(), words(line)).listening();
  }

  private String check(String line) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int code =
        Main.run(
            InputStream.nullInputStream(), out, out, words("check --sql DROP\tTABLE\tt " + line));
    return code + " " + out.toString(UTF_8);
  }

  @ParameterizedTest
  @CsvSource({
    "--host 0.0.0.0, --allow-unauthenticated",
    "--host ::, --allow-unauthenticated",
    "--host 0.0.0.0 PAIR, --allow-unauthenticated",
    "--host 0.0.0.0 --allow-cleartext-tokens, --allow-unauthenticated",
    "--host 0.0.0.0 --token-file @token, --allow-cleartext-tokens",
    "--host 0.0.0.0 --token-file @token --allow-unauthenticated, --allow-cleartext-tokens",
    "--tls-client-ca @ca.pem, needs --tls-cert",
    "--tls-cert @own.crt, go together",
    "--health-port 50051, must differ",
    "--max-connection-age 300, such as 90s",
    "--max-connection-age 0s, such as 90s",
  })
  void anUnsafeOrSenselessServerIsRefused(String line, String advice) {
    assertThatThrownBy(() -> listening(line)).hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "--token-file @token --max-connection-age 1h30m, true, false",
    "--host 0.0.0.0 --allow-unauthenticated, false, false",
    "--host 0.0.0.0 --token-file @token --allow-cleartext-tokens, true, false",
    "--host 0.0.0.0 --token-file @token PAIR, true, false",
    "--host 0.0.0.0 --tls-client-ca @ca.pem PAIR, false, true",
  })
  void consentOrCredentialsAreAccepted(String line, boolean tokens, boolean certificates) {
    Listening listening = listening(line);
    assertThat(listening.tokens().isPresent()).isEqualTo(tokens);
    assertThat(listening.needsCertificate()).isEqualTo(certificates);
  }

  @Test
  void aClientKeepsItsTokenOffAClearNetwork() {
    String[] line = words("--target guard.invalid:1 --token-file @token");
    assertThatThrownBy(CommandLine.populateCommand(new TargetOptions(), line)::channel)
        .hasMessageContaining("--allow-cleartext-tokens");
  }

  @ParameterizedTest
  @CsvSource({
    "--tls, need --target",
    "--target 127.0.0.1:1 --token-file @absent, no such file",
    "--target 127.0.0.1:1 --audit-log @log, cannot go with",
    "--rules-only --audit-keep-values, needs --audit-log",
    "--rules-only --audit-log @absent/log, No such folder",
  })
  void aSenselessClientIsRefused(String line, String cause) {
    assertThat(check(line)).startsWith("2 sqlguard: ").contains(cause);
  }

  @Test
  void checkReachesASecuredServerAndKeepsTheTrueExitCodeWhenItOnlyObserves() throws Exception {
    Listening listening = listening("--port 0 PAIR --tls-client-ca @ca.pem --token-file @token");
    Oversight observing = new Oversight(true, Audit.NONE);
    try (Guard guard = new Guard(Optional.empty(), Settings.DEFAULT, Policy.NONE, observing);
        GuardServer server = GuardServer.start(guard, listening, builder -> {})) {
      String target = "--target 127.0.0.1:" + server.port() + " --tls-ca @ca.pem PAIR";
      assertThat(check(target + " --token-file @token"))
          .startsWith("20 BLOCK")
          .contains("not enforced");
      assertThat(check(target))
          .startsWith("2 ERROR")
          .contains("(UNAUTHENTICATED): a token is required");
    }
  }
}
