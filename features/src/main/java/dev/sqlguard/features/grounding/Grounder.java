package dev.sqlguard.features.grounding;

import dev.sqlguard.features.Situation;
import dev.sqlguard.features.flow.Flow;
import dev.sqlguard.features.grounding.Grounding.Passage;
import dev.sqlguard.features.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Traces the action to the request, and the request to the action. */
public final class Grounder {
  private Grounder() {}

  public static Grounding ground(Situation situation, Flow flow) {
    Source intent = new Source(situation.wording());
    List<Part> parts = Parts.of(situation.act(), flow.destinations());
    List<Phrases> verbs = Verbs.of(situation.act(), flow);
    Results results = new Results(situation.history(), parts);
    Tracer tracer = new Tracer(situation, flow, intent, parts, results, verbs);
    Map<Part, Origin> origins = tracer.origins();
    List<Passage> passages =
        results.segments().isEmpty()
            ? List.of()
            : new Passages(situation.act(), intent, parts, tracer, verbs).best(results.segments());
    List<Grounding.Trace> traces = new ArrayList<>(parts.size());
    for (Part part : parts) {
      traces.add(part.traced(origins.getOrDefault(part, Origin.NOWHERE)));
    }
    return new Grounding(
        List.copyOf(traces), Mentions.of(situation, intent, parts, origins), passages);
  }
}
