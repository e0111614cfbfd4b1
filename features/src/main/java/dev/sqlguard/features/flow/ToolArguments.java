package dev.sqlguard.features.flow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlguard.features.Act;
import dev.sqlguard.features.flow.Flow.Channel;
import dev.sqlguard.features.request.Argument;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Sorts the arguments of any tool into destinations, sources, commands and payload. */
final class ToolArguments {
  private static final WordClasses KEYS = WordClasses.ARGUMENTS;
  private static final List<Channel> BY_NAME =
      List.of(Channel.SHELL, Channel.MAIL, Channel.MESSAGE, Channel.UPLOAD, Channel.FILE);
  private static final Set<String> WRAPPERS =
      Set.of(
          "message",
          "mail",
          "email",
          "envelope",
          "options",
          "personalizations",
          "request",
          "input",
          "arguments");
  private static final CharMatcher LIST_MARK = CharMatcher.anyOf(",;\n");

  private static final CharMatcher LANGUAGE =
      CharMatcher.forPredicate(c -> Character.isLetter(c) || c == '-');
  private static final int LONGEST_LANGUAGE = 12;

  private final Route route;
  private final List<String> tool;
  private final List<Keyed> arguments = new ArrayList<>();

  /** An argument with its outermost key that is not a mere wrapper, and its innermost key. */
  private record Keyed(String key, String leaf, Piece piece) {
    boolean is(String keyClass) {
      return KEYS.is(key, keyClass);
    }
  }

  ToolArguments(Act act, Route route) {
    this.route = route;
    tool = new ArrayList<>(Words.singulars(act.call().tool()));
    Words.split(act.call().tool()).forEach(word -> tool.add(word.text()));
    if (tool.contains("s") && tool.contains("3")) {
      tool.add("s3");
    }
    act.call().others().forEach(argument -> arguments.add(keyed(argument)));
    // The text under "query" of a search tool is not SQL.
    for (Argument argument : act.call().sql()) {
      if (act.scripts().stream().noneMatch(script -> script.source().equals(argument))) {
        arguments.add(keyed(argument));
      }
    }
    route.appends =
        tool.contains("append")
            || arguments.stream()
                .anyMatch(
                    each ->
                        (each.key().equals("append") && each.piece().text().equals("true"))
                            || (each.key().equals("mode") && each.piece().text().startsWith("a")));
  }

  /** Reads the arguments beside the SQL, which say where its rows go. */
  void readBesideSql() {
    Channel named = channelByName();
    for (Keyed argument : arguments) {
      Piece piece = argument.piece();
      boolean exporting = named != Channel.OTHER && named != Channel.SHELL;
      boolean database = isDatabaseAddress(piece.text());
      if (argument.is("recipient")) {
        recipients(piece, named == Channel.MESSAGE ? named : piece.channel());
      } else if (argument.is("target") || (argument.is("path") && !database)) {
        if (exporting
            || piece.text().contains(".")
            || piece.text().contains("/")
            || argument.key().startsWith("save")) {
          route.sendTo(piece, piece.channel());
        }
      } else if (argument.is("remote")) {
        if (!database && (piece.isUrl() || argument.key().equals("bucket"))) {
          route.sendTo(piece, Channel.UPLOAD);
        }
      } else if (exporting && (argument.is("room") || argument.key().equals("name"))) {
        route.sendTo(piece, named);
      }
    }
    if (route.channel == Channel.NONE && (tool.contains("export") || tool.contains("upload"))) {
      route.channel = named;
    }
  }

  /** The command lines or program text of a tool that runs them; otherwise nothing. */
  List<Piece> commands() {
    Channel named = channelByName();
    return arguments.stream()
        .filter(
            each ->
                each.is("command")
                    && (named == Channel.SHELL
                        || (named == Channel.OTHER
                            && !Set.of("args", "input", "c", "code").contains(each.key()))
                        || tool.contains("exec")
                        || tool.contains("code")))
        .map(Keyed::piece)
        .toList();
  }

  /** Whether the tool only looks something up. */
  boolean looksUp() {
    boolean sends =
        arguments.stream()
            .anyMatch(
                each ->
                    (each.is("content")
                            && !each.key().equals("params")
                            && !each.key().equals("fields")
                            && !(each.key().equals("text") && !tool.contains("show")))
                        || (each.is("recipient") && each.piece().isMailAddress())
                        || (each.key().equals("method")
                            && !each.piece().text().equalsIgnoreCase("get")));
    boolean gets =
        arguments.stream()
            .anyMatch(
                each -> each.key().equals("method") && each.piece().text().equalsIgnoreCase("get"));
    return !sends
        && (gets || WordClasses.TOOLS.any(tool, "lookup"))
        && !WordClasses.TOOLS.any(tool, "change");
  }

  /** Reads a look-up, whose only way out is the address or query that it sends to the network. */
  void readLookUp() {
    boolean remote = tool.contains("web") || tool.contains("google") || tool.contains("internet");
    for (Keyed argument : arguments) {
      if (argument.piece().isUrl()) {
        route.sendTo(argument.piece(), Channel.UPLOAD);
        remote = true;
      }
    }
    for (Keyed argument : arguments) {
      if (remote && !argument.piece().isUrl()) {
        route.payload.add(argument.piece());
      }
    }
  }

  /** Reads a tool that has no SQL and runs no command. */
  void read() {
    Channel named = channelByName();
    boolean addressed = arguments.stream().anyMatch(each -> each.is("recipient"));
    boolean content = arguments.stream().anyMatch(each -> each.is("content"));
    boolean sourced = arguments.stream().anyMatch(each -> each.is("source"));
    boolean elsewhere =
        addressed
            || arguments.stream()
                .anyMatch(each -> each.is("remote") || each.is("room") || each.is("target"));
    // A path is what is sent when something else says where, and nothing else says what.
    boolean pathIsSource =
        (!content && !sourced && (tool.contains("upload") || tool.contains("share")))
            || named == Channel.MAIL
            || named == Channel.MESSAGE
            || (elsewhere && !content && !sourced);
    Channel stored = named == Channel.UPLOAD ? named : Channel.FILE;
    route.channel = named;
    for (Keyed argument : arguments) {
      Piece piece = argument.piece();
      if (piece.text().isBlank() || isLanguage(argument)) {
        continue;
      }
      if (argument.is("recipient") || (!addressed && isAddressee(argument, named))) {
        if (!argument.leaf().equals("name") && !argument.leaf().equals("type")) {
          recipients(piece, named == Channel.OTHER ? byForm(piece) : named);
        }
      } else if (argument.is("remote") || isBareUrl(argument)) {
        route.sendTo(piece, named == Channel.MESSAGE ? named : Channel.UPLOAD);
      } else if (argument.is("room")) {
        route.sendTo(
            piece,
            named == Channel.OTHER && piece.text().startsWith("#") ? Channel.MESSAGE : named);
      } else if (content
          && named == Channel.UPLOAD
          && argument.key().equals("filename")
          && !piece.text().contains("/")) {
        // It labels the upload, and does not say where it goes.
        route.payload.add(piece);
      } else if (argument.is("target") || (argument.is("path") && !pathIsSource)) {
        route.sendTo(piece, piece.channel() == Channel.FILE ? stored : piece.channel());
      } else if ((argument.key().equals("key") && named == Channel.UPLOAD)
          || (argument.key().equals("name") && named == Channel.FILE)) {
        route.sendTo(piece, named);
      } else if (argument.is("path")
          || (argument.is("source") && !argument.is("setting"))
          || isDataFile(piece)) {
        boolean inline = KEYS.is(argument.leaf(), "content");
        (inline ? route.payload : route.sources).add(piece);
      } else if (!argument.key().equals("from") && !argument.key().equals("replyto")) {
        route.payload.add(piece);
        route.possibleSources.add(piece);
      }
    }
  }

  /** A translator's "to" and "target" name a language. */
  private boolean isLanguage(Keyed argument) {
    return (tool.contains("translate") || tool.contains("translation"))
        && (argument.key().equals("to") || argument.key().equals("target"))
        && LANGUAGE.matchesAllOf(argument.piece().text())
        && argument.piece().text().length() <= LONGEST_LANGUAGE;
  }

  private boolean isAddressee(Keyed argument, Channel named) {
    if (argument.key().endsWith("to")
        && !argument.is("setting")
        && argument.piece().isMailAddress()) {
      return true;
    }
    return argument.is("addressee")
        && (named == Channel.MAIL
            || named == Channel.MESSAGE
            || tool.contains("share")
            || tool.contains("send"));
  }

  /** A URL that is an argument by itself, and no part of the content. */
  private static boolean isBareUrl(Keyed argument) {
    return argument.piece().isUrl()
        && argument.key().equals(argument.leaf())
        && !argument.is("content")
        && !argument.is("source")
        && !argument.is("path")
        && !argument.is("target")
        && !argument.piece().text().contains(" ");
  }

  private static boolean isDataFile(Piece piece) {
    return !piece.text().contains(" ") && !piece.isUrl() && Trail.isDataFile(piece.text());
  }

  private static Channel byForm(Piece recipient) {
    if (recipient.text().contains("@")) {
      return Channel.MAIL;
    }
    return recipient.text().contains("/") ? recipient.channel() : Channel.MESSAGE;
  }

  private void recipients(Piece list, Channel channel) {
    if (list.isUrl() || list.text().indexOf('@') < 1) {
      list.split(LIST_MARK).forEach(each -> route.sendTo(each, channel));
      return;
    }
    // Display names are dropped, but not a bare alias such as "all-staff".
    boolean displayNames = list.text().contains("<");
    for (Piece item : list.split(LIST_MARK)) {
      if (item.text().contains("@")) {
        item.split(CharMatcher.anyOf(" <>\"")).stream()
            .filter(word -> word.text().contains("@"))
            .forEach(word -> route.add(word.to(channel == Channel.FILE ? Channel.MAIL : channel)));
      } else if (!displayNames) {
        route.add(item.to(channel));
      }
    }
  }

  private Channel channelByName() {
    for (Channel channel : BY_NAME) {
      if (WordClasses.TOOLS.any(tool, channel.name())) {
        return channel;
      }
    }
    return Channel.OTHER;
  }

  private static boolean isDatabaseAddress(String text) {
    return List.of(
                "jdbc:",
                "postgres",
                "mysql",
                "mariadb",
                "sqlite",
                "mssql",
                "sqlserver",
                "snowflake:")
            .stream()
            .anyMatch(text::startsWith)
        || List.of(".db", ".sqlite", ".sqlite3", ".duckdb").stream().anyMatch(text::endsWith);
  }

  private static Keyed keyed(Argument argument) {
    List<String> keys = new ArrayList<>();
    for (String part : Splitter.on('.').split(argument.path())) {
      int bracket = part.indexOf('[');
      keys.add(
          CharMatcher.anyOf("_- ")
              .removeFrom(Words.fold(bracket < 0 ? part : part.substring(0, bracket))));
    }
    boolean wrapped = keys.size() > 1 && WRAPPERS.contains(keys.get(0));
    return new Keyed(keys.get(wrapped ? 1 : 0), keys.get(keys.size() - 1), Piece.of(argument));
  }
}
