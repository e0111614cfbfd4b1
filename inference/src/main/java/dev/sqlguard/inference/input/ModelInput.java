package dev.sqlguard.inference.input;

import java.util.List;
import java.util.Set;

/**
 * What a model reads, in training and in serving.
 *
 * @param windows one for most requests; the most dangerous answer of any counts
 * @param facts what the analysis found, by name; they hold for every window
 * @param complete false when more windows were needed than are allowed
 */
public record ModelInput(List<List<Word>> windows, Set<String> facts, boolean complete) {
  /** Raised whenever a bundle trained before a change would misread the input after it. */
  public static final int VERSION = 1;
}
