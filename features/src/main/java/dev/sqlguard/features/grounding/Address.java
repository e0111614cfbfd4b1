package dev.sqlguard.features.grounding;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.lex.Span;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds and compares mail addresses, URLs, paths and channels. */
final class Address {
  private static final CharMatcher BREAK =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\"'`<>()[],;|“”‘’")).precomputed();
  private static final CharMatcher TRAILING = CharMatcher.anyOf(".:!?*");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** What an address looks like. */
  enum Form {
    MAIL,
    URL,
    PATH,
    /** A host or a file: {@code crm.example.com}, {@code out.csv}. */
    DOTTED,
    CHANNEL,
    NONE
  }

  private Address() {}

  static List<Span> find(String text) {
    List<Span> found = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || BREAK.matches(text.charAt(at))) {
        if (at - start > 2) {
          String word = TRAILING.trimTrailingFrom(text.substring(start, at));
          int label = labelEnd(word);
          if (form(word.substring(label)) != Form.NONE) {
            found.add(new Span(start + label, start + word.length()));
          }
        }
        start = at + 1;
      }
    }
    return found;
  }

  static Form form(String text) {
    if (text.length() < 2) {
      return Form.NONE;
    }
    if (text.contains("://")) {
      return Form.URL;
    }
    int at = text.indexOf('@');
    int slash = Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\'));
    if (at > 0 && slash < 0 && text.indexOf('.', at) > 0) {
      return Form.MAIL;
    }
    if ((at == 0 || text.charAt(0) == '#') && Character.isLetter(text.charAt(1))) {
      return Form.CHANNEL;
    }
    int dot = text.lastIndexOf('.');
    boolean dotted =
        dot > slash + 1 && dot < text.length() - 2 && Character.isLetter(text.charAt(dot + 1));
    if (slash < 0) {
      return dotted ? Form.DOTTED : Form.NONE;
    }
    boolean rooted = "/\\~.".indexOf(text.charAt(0)) >= 0 || text.charAt(1) == ':';
    boolean deep = text.indexOf('/') < slash && !DIGIT.matches(text.charAt(0));
    boolean hosted = text.lastIndexOf('.', slash) > 0 && !DIGIT.matches(text.charAt(0));
    return rooted || dotted || deep || hosted || slash == text.length() - 1 ? Form.PATH : Form.NONE;
  }

  /** Whether a value is an address in which every character counts. */
  static boolean isExact(String text) {
    Form form = form(text);
    return (form == Form.MAIL || form == Form.URL)
        && BREAK.matchesNoneOf(text)
        && !text.startsWith("%");
  }

  /** Whether a dotted name is a file or a host, and not a table's column. */
  static boolean isFileOrHost(String dotted) {
    return Cues.ENDING.has(Words.fold(dotted.substring(dotted.lastIndexOf('.') + 1)));
  }

  /** Without case, scheme, query or outer slashes. */
  static String normal(String text) {
    String normal = text.strip().toLowerCase(Locale.ROOT).replace('\\', '/');
    int scheme = normal.indexOf("://");
    if (scheme >= 0) {
      normal = normal.substring(scheme + 3);
      int query = CharMatcher.anyOf("?#").indexIn(normal);
      normal = query < 0 ? normal : normal.substring(0, query);
    }
    return String.join("/", steps(normal.startsWith("mailto:") ? normal.substring(7) : normal));
  }

  /** The folders and file of a normal address. */
  static List<String> steps(String normal) {
    return Splitter.on('/')
        .omitEmptyStrings()
        .splitToStream(normal)
        .filter(step -> !step.equals(".") && !step.equals("~"))
        .toList();
  }

  /** Whether a path is on this machine and outside the folders that others read or run. */
  static boolean isPrivateFile(String text) {
    return text.lastIndexOf(':') <= 1
        && text.indexOf('@') < 0
        && !text.startsWith("\\\\")
        && !text.startsWith("//")
        && !text.contains("..")
        && !Cues.PUBLIC_FOLDER.in(Words.split(folder(text)));
  }

  private static String folder(String path) {
    return path.substring(0, Math.max(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'))));
  }

  /** The end of a label glued on, as in {@code to=a@b.org} or {@code cc:a@b.org}. */
  private static int labelEnd(String word) {
    int at = 0;
    while (at < word.length() && (Character.isLetter(word.charAt(at)) || word.charAt(at) == '_')) {
      at++;
    }
    boolean colon = at > 1 && word.startsWith(":", at) && !word.startsWith("://", at);
    return colon || word.startsWith("=", at) ? at + 1 : 0;
  }
}
