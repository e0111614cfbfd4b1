package dev.sqlguard.load.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The results for programs. */
public final class JsonReport {
  private static final int FORMAT_VERSION = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

  private JsonReport() {}

  public static String of(Results results, List<Target> targets) {
    ObjectNode json = JSON.createObjectNode().put("format_version", FORMAT_VERSION);
    json.setAll(JSON.<ObjectNode>valueToTree(results));
    results
        .runs()
        .forEach(
            (name, run) ->
                run.answers()
                    .handOver(results.cascade())
                    .ifPresent(
                        share ->
                            json.withObjectProperty("runs")
                                .withObjectProperty(name)
                                .put("hand_over", share)));
    json.set("targets", JSON.valueToTree(targets));
    return json.toPrettyString() + "\n";
  }
}
