package dev.sqlguard.features.text;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The names and codes of countries, states and languages. */
public final class Places {
  private static final ImmutableSetMultimap<String, String> ALIASES = load();

  private Places() {}

  /** The other names and codes for a folded name or code. */
  public static Set<String> aliases(String name) {
    return ALIASES.get(name);
  }

  private static ImmutableSetMultimap<String, String> load() {
    ImmutableSetMultimap.Builder<String, String> aliases = ImmutableSetMultimap.builder();
    for (String line : WordList.lines(Places.class, "places.txt")) {
      for (String group : Splitter.on('|').split(line)) {
        List<String> names = Splitter.on(',').trimResults().splitToList(group);
        names.forEach(name -> aliases.putAll(name, names));
      }
    }
    for (String code : Locale.getISOCountries()) {
      Locale country = new Locale.Builder().setRegion(code).build();
      List<String> names =
          List.of(
              Words.fold(code),
              Words.fold(country.getISO3Country()),
              Words.fold(country.getDisplayCountry(Locale.ENGLISH)));
      names.forEach(name -> aliases.putAll(name, names));
    }
    return aliases.build();
  }
}
