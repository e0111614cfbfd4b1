package dev.sqlguard.service.access;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialFilesTest {
  @TempDir Path folder;

  @Test
  void tokensAreReadAsPeopleSaveThem() throws IOException {
    String text = "# rotated in May\r\n\r\n  Zoë's agent:\tfirst-token= \r\nsecond:token";
    for (Charset charset : List.of(UTF_8, UTF_16)) {
      Path file =
          Files.writeString(
              folder.resolve("t"), (charset.equals(UTF_8) ? "\uFEFF" : "") + text, charset);
      Tokens tokens = Tokens.accepted(file);
      assertThat(tokens.nameOf("first-token=")).contains("Zoë's agent");
      assertThat(tokens.nameOf("second:token")).contains("line 4");
      for (String wrong : List.of("", "first-token", "FIRST-TOKEN=", "token", "# rotated in May")) {
        assertThat(tokens.nameOf(wrong)).isEmpty();
      }
      assertThat(Tokens.sent(file).get()).isEqualTo("first-token=");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', holds no token",
    "'# s3cret', holds no token",
    "'ok\ns3cret agent', line 2",
    "'s3crété', line 1",
    "'s3cret: ', line 1",
    "'s3cret # owner: ann', a line of its own",
  })
  void aBadTokenFileIsRefusedWithoutQuotingIt(String text, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("t"), text);
    assertThatThrownBy(() -> Tokens.accepted(file))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cr");
  }

  @Test
  void aKeyAndItsCertificateMayShareAFileSavedOnWindows() throws Exception {
    Tls.KeyPair pair = new Authority(folder).issueRsa("server");
    String both = Files.readString(pair.certificate()) + Files.readString(pair.key());
    assertThat(both).contains("BEGIN RSA PRIVATE KEY");
    Path file = Files.writeString(folder.resolve("both"), "\uFEFF" + both.replace("\n", "\r\n"));
    assertThat(Tls.server(new Tls.KeyPair(file, file), Optional.empty()).isServer()).isTrue();
  }

  @Test
  void aBadKeyIsRefusedWithItsCause() throws Exception {
    Authority authority = new Authority(folder);
    Tls.KeyPair pair = authority.issue("server");
    Path cut =
        Files.writeString(folder.resolve("cut"), Files.readString(pair.key()).substring(0, 60));
    Map.of(
            authority.issue("other").key(),
            "is not the key of",
            authority.issueRsa("rsa").key(),
            "is not the key of",
            pair.certificate(),
            "holds no PEM private key",
            cut,
            "is damaged",
            folder.resolve("absent"),
            "no such file")
        .forEach(
            (key, cause) ->
                assertThatThrownBy(
                        () ->
                            Tls.server(new Tls.KeyPair(pair.certificate(), key), Optional.empty()))
                    .hasMessageStartingWith(key + ": " + cause));
  }
}
