package dev.sqlguard.service.access;

import com.google.common.io.CharStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The text of a file of credentials, at one moment. */
record SecretFile(Path path, String text) {
  static SecretFile read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return new SecretFile(path, CharStreams.toString(new UnicodeReader(in)));
    } catch (NoSuchFileException e) {
      throw new CredentialException(path + ": no such file");
    } catch (AccessDeniedException e) {
      throw new CredentialException(path + ": permission denied");
    } catch (CharacterCodingException e) {
      throw new CredentialException(path + ": is not text; certificates and keys must be PEM");
    } catch (IOException e) {
      throw new CredentialException(path + ": " + e.getMessage());
    }
  }

  CredentialException problem(String what) {
    return new CredentialException(path + ": " + what);
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
