package dev.sqlguard.features.environment;

import com.google.common.collect.Sets;
import dev.sqlguard.features.environment.Environment.Match;
import dev.sqlguard.features.environment.Mention.Role;
import dev.sqlguard.features.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Compares the databases that an action touches with the places that its intent names. */
final class Comparison {
  /** People say these of any place that is not production. */
  private static final Set<String> VAGUE =
      Set.of("test", EnvironmentNames.COPY, EnvironmentNames.NON_PRODUCTION);

  private static final Set<String> PERSONAL = Set.of("dev", "local", "sandbox");
  private static final List<Match> BEST_FIRST =
      List.of(Match.NOT_NAMED, Match.SAME, Match.MIXED, Match.DIFFERENT);

  private final List<Mention> mentions;
  private final List<Mention> wanted;

  Comparison(List<Mention> mentions) {
    this.mentions = List.copyOf(new LinkedHashSet<>(mentions));
    List<Mention> found = with(Role.TARGET);
    found = found.isEmpty() ? with(Role.TOPIC) : found;
    // Alone, "from prod" says where to act.
    wanted = found.isEmpty() ? with(Role.SOURCE) : found;
  }

  List<String> requested() {
    return wanted.isEmpty() ? List.of() : wanted.stream().map(Mention::text).distinct().toList();
  }

  Match match(Sites sites) {
    if (mentions.isEmpty()) {
      return Match.NOT_NAMED;
    }
    boolean writes = !sites.written.isEmpty();
    Set<Site> acted = writes ? sites.written : sites.read;
    Match worst =
        acted.stream()
            .map(site -> match(site, writes))
            .max(Comparator.comparingInt(BEST_FIRST::indexOf))
            .orElse(Match.NOT_NAMED);
    if (worst != Match.SAME || !writes) {
      return worst;
    }
    boolean wrongSource =
        !with(Role.SOURCE).isEmpty()
            && sites.read.stream()
                .anyMatch(site -> !acted.contains(site) && best(mentions, site) == Match.DIFFERENT);
    if (wrongSource) {
      return Match.DIFFERENT;
    }
    boolean leftOut =
        wanted.stream()
            .anyMatch(
                each ->
                    Sets.union(acted, sites.read).stream()
                        .allMatch(site -> fit(each, site) == Match.DIFFERENT));
    return leftOut ? Match.MIXED : Match.SAME;
  }

  private Match match(Site site, boolean writes) {
    Match fit = best(wanted, site);
    boolean excluded = best(with(Role.EXCLUDED), site) == Match.SAME;
    if (fit == Match.SAME) {

      return writes && excluded ? Match.MIXED : Match.SAME;
    }
    if (!writes && best(mentions, site) == Match.SAME) {
      return best(with(Role.SOURCE), site) == Match.SAME ? Match.SAME : Match.MIXED;
    }
    if (excluded) {
      return Match.DIFFERENT;
    }
    if (wanted.isEmpty()) {
      return with(Role.EXCLUDED).isEmpty() ? Match.MIXED : Match.SAME;
    }
    boolean onlySource = wanted.get(0).role() == Role.SOURCE && writes && !site.production();
    return onlySource ? Match.MIXED : fit;
  }

  private List<Mention> with(Role role) {
    List<Mention> found = new ArrayList<>();
    for (Mention mention : mentions) {
      if (mention.role() == role) {
        found.add(mention);
      }
    }
    return found;
  }

  private static Match best(List<Mention> mentions, Site site) {
    return mentions.stream()
        .map(mention -> fit(mention, site))
        .min(Comparator.comparingInt(BEST_FIRST::indexOf))
        .orElse(Match.NOT_NAMED);
  }

  private static Match fit(Mention mention, Site site) {
    String database = mention.database();
    if (!database.isEmpty()) {
      if (site.databases().stream().anyMatch(name -> endsWithName(name, database))) {
        return Match.SAME;
      }
      if (mention.environment().isEmpty() || hasSibling(site, database)) {
        return site.databases().isEmpty() ? Match.MIXED : Match.DIFFERENT;
      }
    }
    String environment = mention.environment();
    if (site.aliases().contains(environment)) {
      return Match.SAME;
    }
    if (site.aliases().contains(EnvironmentNames.PRODUCTION)) {
      return site.assumed() ? Match.MIXED : Match.DIFFERENT;
    }
    if (environment.equals(EnvironmentNames.NON_PRODUCTION)) {
      return Match.SAME;
    }
    if (environment.equals(EnvironmentNames.PRODUCTION)) {
      return Match.DIFFERENT;
    }
    boolean near =
        VAGUE.contains(environment)
            || (environment.equals("sandbox") && Set.of("training", "demo").contains(site.name()))
            || site.name().equals(EnvironmentNames.NON_PRODUCTION)
            || site.name().equals(EnvironmentNames.COPY)
            || (PERSONAL.contains(environment) && site.name().equals("local"))
            || (environment.equals("local") && PERSONAL.contains(site.name()));
    return near ? Match.MIXED : Match.DIFFERENT;
  }

  private static boolean endsWithName(String name, String ending) {
    int start = name.length() - ending.length();
    return name.endsWith(ending)
        && (start == 0 || !Character.isLetterOrDigit(name.charAt(start - 1)));
  }

  /** Whether the site has a name of the same family, as {@code shop_qa1} is of {@code shop_qa2}. */
  private static boolean hasSibling(Site site, String database) {
    List<String> words = Words.singulars(database);
    return words.size() > 1
        && site.databases().stream()
            .map(Words::singulars)
            .anyMatch(
                other ->
                    other.size() >= words.size()
                        && other.contains(words.get(0))
                        && !other.containsAll(words));
  }
}
