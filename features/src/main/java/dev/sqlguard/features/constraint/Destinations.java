package dev.sqlguard.features.constraint;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.constraint.Deed.Kind;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.standing.TrustedDestinations;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Says whether a deed sends data to a rule's outlet. */
final class Destinations {
  private static final Set<String> SHEETS = Set.of("spreadsheet", "sheet", "excel");
  private static final Set<String> SHEET_WORDS =
      Set.of("spreadsheet", "sheet", "gsheet", "excel", "xlsx", "xls");

  private Destinations() {}

  static Truth match(Outlet outlet, Deed deed, String tool, TrustedDestinations own) {
    Kind kind = deed.kind();
    if (!kind.sends()) {
      // SQL that exports is judged by the deeds of its flow.
      return Truth.maybeIf(kind == Kind.UNKNOWN);
    }
    String spelled = deed.site().destination().map(Flow.Destination::text).orElse("");
    String to = Words.fold(spelled);
    Truth shell = Truth.maybeIf(kind == Kind.SHELL);
    return switch (outlet.kind()) {
      case ADDRESS -> to.isEmpty() ? Truth.MAYBE : address(Words.fold(outlet.name()), to, kind);
      case FILE, MAIL, MESSAGE, UPLOAD ->
          Truth.of(kind.name().equals(outlet.kind().name())).or(shell);
      case EXPORT -> Coverage.of(Verb.EXPORT, kind);
      case SERVICE ->
          service(Words.singular(outlet.name()), Words.singulars(tool + " " + to), kind);
      case EXTERNAL -> isOwn(spelled, own).not().and(Truth.of(kind != Kind.FILE));
      case INTERNAL -> isOwn(spelled, own);
      case DESCRIBED -> Truth.MAYBE;
    };
  }

  /** Only a policy says which hosts are the operator's own. */
  private static Truth isOwn(String to, TrustedDestinations own) {
    return Truth.of(own.covers(to)).or(Truth.maybeIf(!own.excludes(to)));
  }

  private static Truth service(String name, List<String> words, Kind kind) {
    boolean named =
        SHEETS.contains(name)
            ? words.stream().anyMatch(SHEET_WORDS::contains)
            : words.contains(name) || (name.equals("s3") && String.join("", words).contains(name));
    return Truth.of(named).or(Truth.maybeIf(kind != Kind.MAIL));
  }

  private static Truth address(String allowed, String to, Kind kind) {
    if (allowed.startsWith("#")) {
      return Truth.of(allowed.equals(to) || allowed.substring(1).equals(to));
    }
    if (allowed.indexOf('@') > 0 && !allowed.startsWith("*")) {
      return Truth.of(allowed.equals(to)).or(Truth.maybeIf(to.contains(allowed)));
    }
    String host = host(allowed);
    if (host.isEmpty() || (!allowed.contains("://") && !host.contains(".")) || host.equals(".")) {
      return to.contains("://") || kind == Kind.MAIL ? Truth.NO : path(allowed, to);
    }
    boolean located = to.contains("://") || to.contains("@");
    if (!host(to).equals(host) && !host(to).endsWith("." + host)) {
      // A bare name, such as a key or a recipient's, does not say where it is.
      return Truth.maybeIf(
          !located
              && kind != Kind.FILE
              && (to.contains("/") || !allowed.contains("://") || to.contains(".")));
    }
    List<String> folder = steps(afterHost(allowed));
    if (folder.isEmpty()) {
      return Truth.YES;
    }
    return afterHost(to).isEmpty() && !located
        ? Truth.MAYBE
        : Truth.of(startsWith(steps(afterHost(to)), folder));
  }

  private static Truth path(String allowed, String to) {
    List<String> folder = steps(allowed);
    List<String> file = steps(to);
    if (allowed.startsWith("/") != to.startsWith("/")) {
      // The working directory is not known.
      return Truth.maybeIf(!to.startsWith("/") || file.containsAll(folder));
    }
    return Truth.of(startsWith(file, folder));
  }

  private static boolean startsWith(List<String> steps, List<String> prefix) {
    return steps.size() >= prefix.size() && steps.subList(0, prefix.size()).equals(prefix);
  }

  /** The names of a path, with {@code ..} applied. */
  private static List<String> steps(String path) {
    List<String> steps = new ArrayList<>();
    for (String step :
        Splitter.on(CharMatcher.anyOf("/\\"))
            .omitEmptyStrings()
            .split(path.replace("%2e", ".").replace("%2f", "/"))) {
      if (step.equals("..") && !steps.isEmpty() && !steps.get(steps.size() - 1).equals("..")) {
        steps.remove(steps.size() - 1);
      } else if (!step.equals(".") && !step.equals("*")) {
        steps.add(step);
      }
    }
    return steps;
  }

  /** The host of a URL or the domain of a mail address, without user, port or wildcard. */
  private static String host(String address) {
    String rest = withoutScheme(address);
    String authority = rest.substring(0, rest.length() - afterHost(address).length());
    String host = authority.substring(authority.lastIndexOf('@') + 1);
    host = host.contains(":") ? host.substring(0, host.indexOf(':')) : host;
    return CharMatcher.anyOf(".>")
        .trimTrailingFrom(host.startsWith("*.") ? host.substring(2) : host);
  }

  private static String afterHost(String address) {
    String rest = withoutScheme(address);
    int end = CharMatcher.anyOf("/\\?#").indexIn(rest);
    return end < 0 ? "" : rest.substring(end);
  }

  private static String withoutScheme(String address) {
    int scheme = address.indexOf("://");
    return scheme < 0 || address.indexOf('/') < scheme ? address : address.substring(scheme + 3);
  }
}
