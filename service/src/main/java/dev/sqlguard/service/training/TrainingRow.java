package dev.sqlguard.service.training;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlguard.features.Evidence;
import dev.sqlguard.inference.input.ModelInput;
import dev.sqlguard.inference.input.Renderer;
import dev.sqlguard.inference.input.Tag;
import dev.sqlguard.inference.input.Word;
import dev.sqlguard.service.rules.Judge;
import java.util.List;
import java.util.Locale;

/** The model's input for one request, as the training code reads it. */
public final class TrainingRow {
  private TrainingRow() {}

  public static ObjectNode of(Evidence evidence) {
    ModelInput input = Renderer.render(evidence);
    ObjectNode row = JsonNodeFactory.instance.objectNode();
    row.put("input_version", ModelInput.VERSION);
    String least = Judge.mildest(evidence, input.complete()).name();
    row.put("least", least.substring("VERDICT_".length()).toLowerCase(Locale.ROOT));
    input.facts().forEach(row.putArray("facts")::add);
    ArrayNode windows = row.putArray("windows");
    for (List<Word> window : input.windows()) {
      ObjectNode json = windows.addObject();
      ArrayNode words = json.putArray("words");
      ArrayNode tags = json.putArray("tags");
      for (Word word : window) {
        words.add(word.text());
        tags.add(String.join(" ", word.tags().stream().map(Tag::name).toList()));
      }
    }
    return row;
  }
}
