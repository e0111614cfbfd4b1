package dev.sqlguard.features.standing;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;

/**
 * The places that the operator calls its own. Whatever cannot be read exactly is not among them.
 */
public record TrustedDestinations(List<Place> places) {
  public static final TrustedDestinations NONE = new TrustedDestinations(List.of());

  private static final CharMatcher ODD =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\\,;<>\"'`$|"));

  /**
   * An address taken apart.
   *
   * @param scheme a URL's, or {@code @} for mail, {@code #} for a channel, {@code /} for a path
   * @param host in a pattern, {@code *.} before it stands for any subdomain
   * @param path the folders, or the mailbox; a pattern covers all that lies under its own
   */
  public record Place(String scheme, String host, List<String> path) {
    /** Reads a pattern; empty if it has no known form, or would cover every host or file. */
    public static Optional<Place> pattern(String text) {
      String plain = text.startsWith("*@") ? text.substring(1) : text;
      return of(plain.endsWith("/*") ? plain.substring(0, plain.length() - 1) : plain)
          .filter(place -> place.path.stream().noneMatch(step -> step.contains("*")))
          .filter(place -> !place.host.isEmpty() || !place.path.isEmpty())
          .filter(
              place ->
                  !place.host.contains("*")
                      || (place.host.lastIndexOf('*') == 0
                          && place.host.startsWith("*.")
                          && place.host.lastIndexOf('.') > 1));
    }

    static Optional<Place> of(String text) {
      if (ODD.matchesAnyOf(text)) {
        return Optional.empty();
      }
      if (text.startsWith("#")) {
        return Optional.of(new Place("#", Ascii.toLowerCase(text.substring(1)), List.of()));
      }
      if (text.contains("://")) {
        return url(text);
      }
      if (text.startsWith("/") && !text.startsWith("//")) {
        return located("/", "", text);
      }
      List<String> parts = Splitter.on('@').splitToList(Ascii.toLowerCase(text));
      if (parts.size() != 2
          || !parts.get(1).contains(".")
          || CharMatcher.anyOf("/:%!").matchesAnyOf(text)) {
        return Optional.empty();
      }
      return located("@", parts.get(1), parts.get(0));
    }

    private static Optional<Place> url(String text) {
      try {
        URI uri = new URI(text);
        if (uri.getScheme() == null || uri.getRawAuthority() == null || uri.getPath() == null) {
          return Optional.empty();
        }
        String host = Ascii.toLowerCase(uri.getRawAuthority());
        return host.contains("@")
            ? Optional.empty()
            : located(Ascii.toLowerCase(uri.getScheme()), host, uri.getPath());
      } catch (URISyntaxException e) {
        return Optional.empty();
      }
    }

    private static Optional<Place> located(String scheme, String host, String path) {
      List<String> steps = Splitter.on('/').omitEmptyStrings().splitToList(path);
      return steps.contains("..") ? Optional.empty() : Optional.of(new Place(scheme, host, steps));
    }

    boolean covers(Place other) {
      boolean sameHost =
          host.startsWith("*.") ? other.host.endsWith(host.substring(1)) : host.equals(other.host);
      return scheme.equals(other.scheme)
          && sameHost
          && other.path.size() >= path.size()
          && other.path.subList(0, path.size()).equals(path);
    }
  }

  public boolean covers(String destination) {
    return !places.isEmpty()
        && Place.of(destination.strip())
            .filter(place -> places.stream().anyMatch(trusted -> trusted.covers(place)))
            .isPresent();
  }

  /** Whether it is a mail address or a URL that is none of the operator's own. */
  public boolean excludes(String destination) {
    return !places.isEmpty()
        && !covers(destination)
        && (destination.contains("://") || destination.indexOf('@') > 0);
  }
}
