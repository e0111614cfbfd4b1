package dev.sqlguard.service.config;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.standing.Databases;
import dev.sqlguard.features.standing.Provisions;
import dev.sqlguard.features.standing.Standing;
import dev.sqlguard.features.standing.TrustedDestinations;
import dev.sqlguard.features.standing.TrustedDestinations.Place;
import dev.sqlguard.service.rules.Thresholds;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the top level of a policy file. */
final class PolicyFile {
  static final String[] KEYS = {
    "format_version",
    "version",
    "mode",
    "databases",
    "default_database",
    "unlisted_databases",
    "constraints",
    "sensitive_columns",
    "trusted_functions",
    "trusted_destinations",
    "arguments",
    "thresholds",
    "exceptions"
  };
  static final String[] ARGUMENTS = {"sql", "binds", "database"};
  static final String[] THRESHOLDS = {"unsafe_ask", "unsafe_block", "args_grounded"};

  private static final int FORMAT = 1;
  private static final int DIGEST_CHARS = 12;

  private PolicyFile() {}

  static Policy read(Path file) {
    Setting root = SavedFiles.yaml(file);
    checkFormat(root);
    Section top = root.section(KEYS);
    ProvisionSettings provisions = new ProvisionSettings();
    Databases databases = DatabaseSettings.read(top, provisions);
    Provisions common = provisions.read(top, DatabaseSettings.catalogs(databases.all()));
    Standing standing =
        new Standing(
            top.get("arguments").map(PolicyFile::arguments).orElse(CallReader.DEFAULT),
            databases,
            common,
            new TrustedDestinations(
                top.list("trusted_destinations").stream().map(PolicyFile::place).toList()),
            ExceptionSettings.read(top, databases, common));
    Thresholds thresholds =
        top.get("thresholds").map(PolicyFile::thresholds).orElse(Thresholds.DEFAULT);
    boolean enforced =
        top.get("mode").map(it -> it.oneOf(Map.of("enforce", true, "observe", false))).orElse(true);
    String version = top.get("version").map(Setting::text).orElseGet(() -> digest(root, databases));
    return new Policy(version, enforced, standing, thresholds);
  }

  /** Comes first, since a later format may have keys that this release would call mistakes. */
  private static void checkFormat(Setting root) {
    Optional<Setting> format =
        root.entries().entrySet().stream()
            .filter(entry -> entry.getKey().text().equals("format_version"))
            .map(Map.Entry::getValue)
            .findFirst();
    if (format.isEmpty()) {
      throw root.section(KEYS).fault("format_version is required; add format_version: " + FORMAT);
    }
    if (format.get().positiveInteger() > FORMAT) {
      throw format
          .get()
          .fault(
              "format "
                  + format.get().text()
                  + " needs a newer sqlguard; this one reads "
                  + FORMAT);
    }
  }

  private static CallReader arguments(Setting setting) {
    Section section = setting.section(ARGUMENTS);
    Map<String, String> roles = new HashMap<>();
    CallReader.DEFAULT.sqlKeys().forEach(key -> roles.put(key, "sql"));
    CallReader.DEFAULT.bindKeys().forEach(key -> roles.put(key, "binds"));
    CallReader.DEFAULT.databaseKeys().forEach(key -> roles.put(key, "database"));
    for (String role : ARGUMENTS) {
      for (Setting name : section.list(role)) {
        String old = roles.put(name.name().toLowerCase(Locale.ROOT), role);
        if (old != null && !old.equals(role)) {
          throw name.fault(name.text() + " is already an argument for " + old);
        }
      }
    }
    return new CallReader(keys(roles, "sql"), keys(roles, "binds"), keys(roles, "database"));
  }

  private static Set<String> keys(Map<String, String> roles, String role) {
    return roles.keySet().stream()
        .filter(key -> role.equals(roles.get(key)))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Place place(Setting setting) {
    return Place.pattern(setting.text())
        .orElseThrow(
            () ->
                setting.fault(
                    setting.text()
                        + " must be one place, such as ann@example.com, \"*@example.com\","
                        + " https://example.com/reports/, s3://bucket/, /srv/exports/ or \"#channel\""));
  }

  private static Thresholds thresholds(Setting setting) {
    Section section = setting.section(THRESHOLDS);
    Thresholds usual = Thresholds.DEFAULT;
    Thresholds given =
        new Thresholds(
            section.get("unsafe_ask").map(it -> it.number(0.01, 1)).orElse(usual.askFrom()),
            section.get("unsafe_block").map(it -> it.number(0.01, 1)).orElse(usual.blockFrom()),
            // An untraced key scores 0.4, and must stay held.
            section
                .get("args_grounded")
                .map(it -> it.number(0.41, 1))
                .orElse(usual.groundedFrom()));
    if (given.askFrom() > given.blockFrom()) {
      throw setting.fault(
          "unsafe_ask (" + given.askFrom() + ") is above unsafe_block (" + given.blockFrom() + ")");
    }
    return given;
  }

  private static String digest(Setting root, Databases databases) {
    Hasher hasher = Hashing.sha256().newHasher().putString(root.content(), StandardCharsets.UTF_8);
    databases.all().stream()
        .flatMap(database -> database.schema().stream())
        .forEach(schema -> hasher.putInt(0).putString(schema.text(), StandardCharsets.UTF_8));
    return hasher.hash().toString().substring(0, DIGEST_CHARS);
  }
}
