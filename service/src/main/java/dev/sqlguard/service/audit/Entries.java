package dev.sqlguard.service.audit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.sqlguard.service.access.Identity;
import dev.sqlguard.service.guard.Caller;
import dev.sqlguard.service.guard.Decision;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** The lines of the audit log. docs/operations.md defines them: only ever add to a version. */
final class Entries {
  private static final int VERSION = 1;
  // In ASCII, no text of a request can end a line for some reader, or steer a terminal.
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
  private static final JsonFormat.Printer PROTO =
      JsonFormat.printer().preservingProtoFieldNames().omittingInsignificantWhitespace();
  private static final JsonFormat.Printer PROTO_WITH_ZEROS =
      PROTO.alwaysPrintFieldsWithNoPresence();
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final boolean keepValues;

  Entries(boolean keepValues) {
    this.keepValues = keepValues;
  }

  byte[] decision(Decision decision) {
    ObjectNode entry = start("decision");
    entry.put("decision_id", decision.response().getDecisionId());
    Caller caller = decision.caller();
    putKnown(entry, "rpc", caller.rpc());
    putKnown(entry, "call_id", caller.callId());
    putKnown(entry, "trace_id", caller.observer().traceId());
    caller(entry.putObject("caller"), caller);
    entry.put("redacted", !keepValues);
    put(entry, "request", PROTO, keepValues ? decision.request() : Redaction.request(decision));
    put(
        entry,
        "response",
        PROTO_WITH_ZEROS,
        keepValues ? decision.response() : Redaction.response(decision.response()));
    return line(entry);
  }

  static byte[] outage(Instant since, String reason, long withheld) {
    return line(
        start("outage")
            .put("since", TIME.format(since))
            .put("reason", reason)
            .put("withheld", withheld));
  }

  private static ObjectNode start(String type) {
    return JSON.createObjectNode()
        .put("version", VERSION)
        .put("type", type)
        .put("time", TIME.format(Instant.now()));
  }

  private static void caller(ObjectNode out, Caller caller) {
    if (caller.rpc().isEmpty()) {
      putKnown(out, "user", System.getProperty("user.name", ""));
    }
    Identity identity = caller.identity();
    putKnown(out, "address", identity.address());
    putKnown(out, "token_name", identity.token());
    putKnown(out, "subject", identity.subject());
    identity.alternativeNames().forEach(name -> out.withArrayProperty("alt_names").add(name));
  }

  private static void putKnown(ObjectNode out, String name, String value) {
    if (!value.isEmpty()) {
      out.put(name, value);
    }
  }

  private static void put(
      ObjectNode out, String name, JsonFormat.Printer printer, Message message) {
    try {
      out.set(name, JSON.readTree(printer.print(message)));
    } catch (InvalidProtocolBufferException | JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] line(ObjectNode entry) {
    try {
      return (JSON.writeValueAsString(entry) + "\n").getBytes(US_ASCII);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
