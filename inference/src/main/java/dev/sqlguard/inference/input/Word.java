package dev.sqlguard.inference.input;

import java.util.Set;

/** A word of the model's input, with its marks. */
public record Word(String text, Set<Tag> tags) {}
