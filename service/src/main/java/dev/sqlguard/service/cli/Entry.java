package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckRequest;

/** One item of the input. */
public sealed interface Entry {
  /** The line that it starts on, from 1; 0 for a request that came from no file. */
  long line();

  /**
   * A well-formed request.
   *
   * @param row the case-file row round it, without {@code request}; otherwise an empty object
   */
  record Request(long line, CheckRequest request, JsonNode row) implements Entry {}

  /** Text that is not a request. */
  record Broken(long line, CheckError error) implements Entry {}
}
