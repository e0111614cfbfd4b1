package dev.sqlguard.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.AbstractIterator;
import dev.sqlguard.features.request.InvalidRequestException;
import dev.sqlguard.features.request.RequestValidator;
import dev.sqlguard.service.grpc.Errors;
import dev.sqlguard.v1.CheckError;
import dev.sqlguard.v1.CheckRequest;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads requests or case-file rows, one at a time: a single object, an array, or JSON Lines.
 *
 * <p>Text that is not a request becomes one broken entry, and reading goes on after it. What counts
 * as one depends on the layout. Once an object has been seen alone on a line, the input is JSON
 * Lines and a broken line is just that line. Until then an object may span lines, and when it turns
 * out broken, its indented lines go with it.
 */
public final class RequestReader extends AbstractIterator<Entry> implements AutoCloseable {
  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private final InputStream in;
  private final Source source;
  private boolean jsonLines;
  private boolean inArray;
  private boolean afterItem;
  private boolean inBrokenObject;

  public RequestReader(InputStream in) {
    this.in = in;
    source = new Source(in);
  }

  /** Reads {@code file}, or {@code standardInput} when that is null or {@code -}. */
  public static RequestReader open(@Nullable Path file, InputStream standardInput) {
    if (file == null || file.toString().equals("-")) {
      return new RequestReader(standardInput);
    }
    if (Files.isDirectory(file)) {
      throw new UsageException(file + " is a folder, not a file");
    }
    try {
      return new RequestReader(Files.newInputStream(file));
    } catch (NoSuchFileException e) {
      throw new UsageException(file + ": no such file", e);
    } catch (IOException e) {
      throw new UsageException("cannot read " + file + ": " + e, e);
    }
  }

  @Override
  protected @Nullable Entry computeNext() {
    try {
      Entry entry = inArray ? nextInArray() : nextAtTop();
      return entry == null ? endOfData() : entry;
    } catch (IOException e) {
      throw new UsageException("cannot read the input: " + e.getMessage(), e);
    }
  }

  private @Nullable Entry nextAtTop() throws IOException {
    while (inBrokenObject && source.peek() != '{' && source.peek() != Source.END) {
      dropLine();
    }
    inBrokenObject = false;
    int first = dropSpace();
    long line = source.line();
    if (first == Source.END) {
      return null;
    }
    if (first == '[' && !jsonLines) {
      source.drop();
      inArray = true;
      afterItem = false;
      return nextInArray();
    }
    if (first != '{') {
      dropLine();
      return broken(line, "", "expected a JSON object");
    }
    source.take();
    boolean oneLine = jsonLines && takeBlanks() != '\n';
    source.rewind();
    JsonObject object = JsonObject.read(source, oneLine);
    if (object.fault().isPresent()) {
      source.rewind();
      dropLine();
      inBrokenObject = !oneLine && continues();
      return broken(line, id(object.root()), object.fault().get());
    }
    source.mark();
    jsonLines |= source.line() == line;
    if (takeBlanks() == ',') {
      source.take();
    }
    int after = takeBlanks();
    if (after != '\n' && after != '{' && after != Source.END) {
      dropLine();
      return broken(line, id(object.root()), "not valid JSON: more text follows the object");
    }
    return entry(line, object);
  }

  private @Nullable Entry nextInArray() throws IOException {
    int next = dropSpace();
    if (afterItem && next == ',') {
      source.drop();
      afterItem = false;
      next = dropSpace();
    }
    if (next == ']') {
      source.drop();
      inArray = false;
      return nextAtTop();
    }
    if (afterItem && next != Source.END) {
      afterItem = false;
      return broken(source.line(), "", "not valid JSON: a comma is missing between items");
    }
    long line = source.line();
    if (next == Source.END) {
      inArray = false;
      return broken(line, "", "not valid JSON: it ends before the array does");
    }
    afterItem = true;
    if (next != '{') {
      dropItem();
      return broken(line, "", "expected a JSON object");
    }
    JsonObject object = JsonObject.read(source, false);
    if (object.fault().isPresent()) {
      source.rewind();
      dropItem();
      return broken(line, id(object.root()), object.fault().get());
    }
    return entry(line, object);
  }

  private static Entry entry(long line, JsonObject object) {
    ObjectNode root = object.root();
    String id = id(root);
    try {
      if (object.duplicate().isPresent()) {
        throw new InvalidRequestException(object.duplicate().get(), "is given twice");
      }
      boolean isCase = root.has("request") && !root.has("action");
      CheckRequest request = RequestJson.read(isCase ? root.remove("request") : root);
      if (request.getId().isEmpty()) {
        request = request.toBuilder().setId(id).build();
      }
      RequestValidator.validate(request);
      return new Entry.Request(line, request, isCase ? root : root.objectNode());
    } catch (InvalidRequestException e) {
      return new Entry.Broken(line, Errors.of(id, e));
    }
  }

  private static String id(JsonNode root) {
    JsonNode id = root.hasNonNull("id") ? root.path("id") : root.path("request").path("id");
    return id.isTextual() || id.isIntegralNumber() ? id.asText() : "";
  }

  private static Entry broken(long line, String id, String problem) {
    return new Entry.Broken(
        line,
        CheckError.newBuilder()
            .setId(id)
            .setCode(Status.Code.INVALID_ARGUMENT.value())
            .setMessage(problem)
            .build());
  }

  /** Whether the text already read goes on like the inside of an object. */
  private boolean continues() {
    int next = source.peekHeld();
    return next == ' ' || next == '\t' || next == '"' || next == '}';
  }

  /** Drops an array's item by its brackets alone. */
  private void dropItem() throws IOException {
    int depth = 0;
    boolean quoted = false;
    for (int c = source.peek(); c != Source.END; c = source.peek()) {
      if (!quoted && depth <= 0 && (c == ',' || c == ']')) {
        return;
      }
      source.drop();
      if (quoted && c == '\\') {
        source.drop();
      } else if (c == '"' || c == '\n') {
        quoted = c == '"' && !quoted;
      } else if (!quoted) {
        depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
      }
    }
    inArray = false;
  }

  private void dropLine() throws IOException {
    int dropped;
    do {
      dropped = source.drop();
    } while (dropped != '\n' && dropped != Source.END);
  }

  private int dropSpace() throws IOException {
    source.mark();
    while (blank(source.peek()) || source.peek() == '\n' || source.peek() == BYTE_ORDER_MARK) {
      source.drop();
    }
    return source.peek();
  }

  private int takeBlanks() throws IOException {
    while (blank(source.peek())) {
      source.take();
    }
    return source.peek();
  }

  private static boolean blank(int c) {
    return c == ' ' || c == '\t' || c == '\r';
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
