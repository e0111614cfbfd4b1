package dev.sqlguard.dbtool.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a connection's settings that no message may show. */
final class Secrets {
  private static final Pattern SETTING =
      Pattern.compile("(?i)(?:password\\d?|passwd|pwd|secret|token)=([^&]+)");
  private static final Pattern USER_INFO = Pattern.compile("//[^:/?]*:([^?]+)@");

  private final List<String> longestFirst;

  Secrets(List<String> urls, String password) {
    List<String> found = new ArrayList<>(urls);
    found.add(password);
    for (String url : urls) {
      for (Pattern pattern : List.of(SETTING, USER_INFO)) {
        Matcher matcher = pattern.matcher(url);
        while (matcher.find()) {
          found.add(matcher.group(1));
          found.add(decoded(matcher.group(1)));
          // A driver that takes the password for a port quotes it up to the next separator.
          if (pattern.equals(USER_INFO)) {
            Splitter.onPattern("[/:@,]").split(matcher.group(1)).forEach(found::add);
          }
        }
      }
    }
    longestFirst =
        found.stream()
            .filter(secret -> !secret.isEmpty())
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  String scrub(String text) {
    String clean = text;
    for (String secret : longestFirst) {
      clean = clean.replace(secret, "***");
    }
    return clean;
  }

  private static String decoded(String value) {
    try {
      return URLDecoder.decode(value, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return value;
    }
  }
}
