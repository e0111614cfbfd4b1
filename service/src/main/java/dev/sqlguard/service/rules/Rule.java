package dev.sqlguard.service.rules;

import dev.sqlguard.features.Evidence;

/** Reports one kind of thing that the evidence shows. */
interface Rule {
  void apply(Evidence evidence, Report report);
}
