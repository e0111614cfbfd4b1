package dev.sqlguard.service.config;

import com.google.common.io.CharStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a policy's files as editors save them. */
final class SavedFiles {
  /** In an indent or beside a key's colon, where text pasted from a page has it. */
  private static final Pattern NO_BREAK_SPACE =
      Pattern.compile("(?m)^[ -]*+(?:[\\w-]++(?:: ?|(?=\\u00A0:)))?\\u00A0");

  private SavedFiles() {}

  /** The text of a file in UTF-8, or in UTF-16 with a byte order mark, with plain line ends. */
  static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return CharStreams.toString(new UnicodeReader(in)).replace("\r\n", "\n").replace('\r', '\n');
    } catch (NoSuchFileException e) {
      throw new PolicyException(file + ": no such file");
    } catch (AccessDeniedException e) {
      throw new PolicyException(file + ": permission denied");
    } catch (CharacterCodingException e) {
      throw new PolicyException(file + ": is not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw new PolicyException(file + ": cannot be read: " + e.getMessage());
    }
  }

  static Setting yaml(Path file) {
    String text = text(file);
    Matcher pasted = NO_BREAK_SPACE.matcher(text);
    if (pasted.find()) {
      throw new PolicyException(
          file
              + ":"
              + lineAt(text, pasted.start())
              + ": has a no-break space where YAML needs a plain one");
    }
    LoaderOptions options = new LoaderOptions();
    // A schema may stand inline.
    options.setCodePointLimit(Integer.MAX_VALUE);
    Node root;
    try {
      root = new Yaml(options).compose(new StringReader(text));
    } catch (MarkedYAMLException e) {
      throw new PolicyException(file + ":" + describe(e));
    } catch (ReaderException e) {
      throw new PolicyException(
          "%s:%d: the character U+%04X is not allowed in YAML; save the file as UTF-8 text"
              .formatted(file, lineAt(text, text.indexOf(e.getCodePoint())), e.getCodePoint()));
    } catch (YAMLException e) {
      throw new PolicyException(file + ": is not YAML: " + e.getMessage());
    }
    if (root == null) {
      throw new PolicyException(file + ": is empty; a policy starts with format_version: 1");
    }
    return new Setting(file, "", root);
  }

  private static long lineAt(String text, int index) {
    return 1 + text.chars().limit(Math.max(0, index)).filter(c -> c == '\n').count();
  }

  private static String describe(MarkedYAMLException e) {
    Mark problem = e.getProblemMark();
    Mark context = e.getContextMark() == null ? problem : e.getContextMark();
    String said = (e.getContext() == null ? "" : e.getContext() + ", ") + e.getProblem();
    String hint = "";
    if (said.contains("TAB")) {
      hint = "; indent with spaces";
    } else if (said.contains("alias") || said.contains("'@'")) {
      hint = "; a value that starts with * or @ needs quotes";
    } else if (said.contains("mapping values")) {
      hint = "; check the indentation, and put quotes round text with a colon in it";
    } else if (context.getLine() != problem.getLine()) {
      hint = " (in what starts on line " + (context.getLine() + 1) + ")";
    }
    return (problem.getLine() + 1) + ": is not YAML: " + said + hint;
  }
}
