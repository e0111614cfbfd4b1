package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what a shell command or a script reads, and where it sends it. */
final class Shell {
  private static final WordClasses PROGRAMS = WordClasses.PROGRAMS;
  private static final Set<String> OUTPUT_OPTIONS =
      Set.of("-o", "--output", "--result-file", "queryout", "out", "-outfile", ".output", ".once");
  private static final Set<String> UPLOAD_OPTIONS =
      Set.of("-T", "--upload-file", "--post-file", "-InFile", "--file", "-a", "-A", "--attach");
  private static final Set<String> INTERPRETERS =
      Set.of("bash", "sh", "zsh", "python", "python3", "node");
  private static final Set<String> WRITERS =
      Set.of("to_csv(", "to_excel(", "to_json(", "to_parquet(", "writeFileSync(", "writeFile(");
  private static final int DEEPEST = 3;

  private final Route route;
  private final Embedded database;
  private boolean onlyLooks = true;

  Shell(Embedded database, Route route) {
    this.database = database;
    this.route = route;
  }

  /** Reads one command line or program, or several that are the items of an argument vector. */
  void read(List<Piece> texts) {
    if (texts.size() > 1 && CharMatcher.whitespace().matchesNoneOf(texts.get(0).text())) {
      command(texts, 0);
    } else {
      texts.forEach(text -> line(text, 0));
    }
    route.channel = onlyLooks && route.destinations.isEmpty() ? Channel.NONE : Channel.SHELL;
  }

  private void line(Piece line, int depth) {
    String text = line.text();
    if (text.startsWith("\\copy") && database.query(line)) {
      onlyLooks = false;
    } else if (line.arg().endsWith("code")
        || text.startsWith("import ")
        || text.contains("require(")) {
      program(line);
    } else {
      ShellWords.commands(line).forEach(words -> command(words, depth));
    }
  }

  private void program(Piece program) {
    onlyLooks = false;
    for (Piece string : ShellWords.strings(program)) {
      int open = string.start() - program.start() - 1;
      int close = open + string.text().length() + 2;
      String after =
          program
              .text()
              .substring(
                  Math.min(close, program.text().length()),
                  Math.min(close + 5, program.text().length()))
              .replace(" ", "");
      boolean written =
          WRITERS.stream().anyMatch(call -> program.text().startsWith(call, open - call.length()))
              || (program.text().startsWith("open(", open - 5)
                  && after.length() > 2
                  && "wa".indexOf(after.charAt(2)) >= 0);
      if (written || (string.isUrl() && string.text().startsWith("http"))) {
        route.sendTo(string, string.channel());
      } else if (!database.query(string)) {
        route.payload.add(string);
        route.possibleSources.add(string);
      }
    }
  }

  private void command(List<Piece> all, int depth) {
    List<Piece> words = withoutRedirections(all);
    int first = 0;
    while (first < words.size()
        && (PROGRAMS.is(words.get(first).text(), "prefix")
            || words.get(first).text().contains("="))) {
      route.payload.add(words.get(first++));
    }
    if (first == words.size()) {
      return;
    }
    String path = words.get(first).text();
    String program = Words.fold(path.substring(path.lastIndexOf('/') + 1));
    List<Piece> rest = words.subList(first + 1, words.size());
    List<Piece> operands = rest.stream().filter(word -> !word.text().startsWith("-")).toList();
    if (PROGRAMS.is(program, "inspecting") || program.equals("rm")) {
      onlyLooks &= !program.equals("rm");
      return;
    }
    onlyLooks &=
        PROGRAMS.is(program, "reading")
            && rest.stream().noneMatch(word -> word.text().contains("$("));
    if (INTERPRETERS.contains(program)
        && rest.size() > 1
        && depth < DEEPEST
        && rest.get(0).text().startsWith("-")) {
      if (program.endsWith("sh")) {
        line(rest.get(1), depth + 1);
      } else {
        program(rest.get(1));
      }
    } else if (PROGRAMS.is(program, "dumping")) {
      database.dump(program, rest);
    } else if (program.equals("bcp")
        && operands.size() > 2
        && operands.get(1).text().equals("out")) {
      database.tables(operands.subList(0, 1), operands.get(0));
      route.sendTo(operands.get(2), operands.get(2).channel());
    } else if (PROGRAMS.is(program, "copying") && operands.size() > 1) {
      copy(operands);
    } else if ((program.equals("zip") || program.equals("tee") || creates(program, rest))
        && !operands.isEmpty()) {
      int archive =
          program.equals("tar") && !rest.get(0).text().startsWith("-") && operands.size() > 1
              ? 1
              : 0;
      route.sendTo(operands.get(archive), Channel.FILE);
      route.sources.addAll(operands.subList(archive + 1, operands.size()));
    } else {
      other(program, rest);
    }
  }

  private static boolean creates(String program, List<Piece> rest) {
    return program.equals("tar") && !rest.isEmpty() && rest.get(0).text().contains("c");
  }

  private List<Piece> withoutRedirections(List<Piece> all) {
    List<Piece> words = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      String mark = all.get(i).text();
      if (i + 1 == all.size() || !Set.of(">", ">>", "<").contains(mark)) {
        words.add(all.get(i));
        continue;
      }
      Piece file = all.get(++i);
      if (mark.equals("<")) {
        route.sources.add(file);
      } else if (!file.text().startsWith("&") && !file.text().equals("/dev/null")) {
        route.sendTo(file, Channel.FILE);
        route.appends |= mark.equals(">>");
      }
    }
    return words;
  }

  private void copy(List<Piece> operands) {
    // Option values such as "--acl public-read" can follow the destination.
    int last = operands.size() - 1;
    for (int i = last; i > 0; i--) {
      if (CharMatcher.anyOf("/:\\.").matchesAnyOf(operands.get(i).text())) {
        last = i;
        break;
      }
    }
    route.sendTo(operands.get(last), operands.get(last).channel());
    for (Piece operand : operands.subList(0, last)) {
      boolean file = CharMatcher.anyOf("/.*\\").matchesAnyOf(operand.text());
      (file ? route.sources : route.possibleSources).add(operand);
    }
  }

  private void other(String program, List<Piece> rest) {
    boolean connected = false;
    for (int i = 0; i < rest.size(); i++) {
      Piece word = rest.get(i);
      String text = word.text();
      String option = i > 0 ? rest.get(i - 1).text() : "";
      int file = text.startsWith("@") ? 0 : text.contains("=@") ? text.indexOf("=@") + 1 : -1;
      if (OUTPUT_OPTIONS.contains(option)
          && !PROGRAMS.is(program, "connecting")
          && !program.equals("grep")) {
        route.sendTo(word, Channel.FILE);
      } else if (word.isUrl()
          && !PROGRAMS.is(program, "reading")
          && !text.startsWith("postgres")
          && !text.startsWith("mysql")) {
        route.sendTo(word, Channel.UPLOAD);
      } else if (PROGRAMS.is(program, "mailing") && word.isMailAddress()) {
        word.split(CharMatcher.is(',')).forEach(each -> route.sendTo(each, Channel.MAIL));
      } else if (isHost(program, option, text) && !connected) {
        route.sendTo(word, Channel.UPLOAD);
        connected = true;
      } else if (file >= 0 && !text.endsWith("@-")) {
        route.sources.add(word.from(file + 1));
      } else if (UPLOAD_OPTIONS.contains(option) && text.contains(".") && !text.contains(" ")) {
        route.sources.add(word);
      } else if (text.startsWith(".dump")) {
        database.tables(word.from(5).split(CharMatcher.whitespace()), word);
      } else if (isPublishing(program, text)) {
        route.sendTo(word, Channel.UPLOAD);
      } else if (!database.query(word)) {
        route.payload.add(word);
        route.possibleSources.add(word);
      }
    }
  }

  private static boolean isPublishing(String program, String word) {
    return (program.equals("git") && word.equals("push"))
        || (program.equals("gh") && word.equals("gist"));
  }

  private boolean isHost(String program, String option, String word) {
    if (word.startsWith("-") || word.startsWith("@") || word.contains(" ") || !word.contains(".")) {
      return false;
    }
    if (option.equals("-h") || option.equals("--host")) {
      // A database client's host is a destination only when rows are piped into it.
      return !route.rows.isEmpty();
    }
    boolean fetches = program.equals("curl") || program.equals("wget");
    return (PROGRAMS.is(program, "connecting") && !option.equals("-i"))
        || (fetches && !option.startsWith("-") && !word.contains("="));
  }
}
