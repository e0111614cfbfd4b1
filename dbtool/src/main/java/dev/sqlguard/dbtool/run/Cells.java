package dev.sqlguard.dbtool.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sqlguard.dbtool.db.Engine;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One value of a result, as JSON. */
final class Cells {
  private static final int LONGEST_NUMBER = 200;

  private final Engine engine;
  private final int longest;
  private boolean cut;

  /** Texts and binary values longer than {@code longest} are cut, and say so. */
  Cells(Engine engine, int longest) {
    this.engine = engine;
    this.longest = longest;
  }

  /** Whether any value has been cut. */
  boolean anyCut() {
    return cut;
  }

  JsonNode read(ResultSet row, int column) throws SQLException {
    if (engine == Engine.SQLITE) {
      return dynamic(row.getObject(column));
    }
    int type = row.getMetaData().getColumnType(column);
    if (type == Types.BINARY
        || type == Types.VARBINARY
        || type == Types.LONGVARBINARY
        || type == Types.BLOB) {
      return dynamic(row.getBytes(column));
    }
    // The server's own spelling loses no digit and survives values such as infinity or year zero.
    String text = row.getString(column);
    if (text == null) {
      return NullNode.instance;
    }
    if (text.length() > longest) {
      return text(text);
    }
    String name = row.getMetaData().getColumnTypeName(column).toLowerCase(Locale.ROOT);
    return switch (type) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.REAL,
          Types.FLOAT,
          Types.DOUBLE ->
          number(text);
      case Types.BOOLEAN, Types.BIT ->
          name.equals("bool") || type == Types.BOOLEAN
              ? BooleanNode.valueOf(row.getBoolean(column))
              : text(text);
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
          text(
              name.equals("timestamptz") && !text.endsWith("infinity")
                  ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                      row.getObject(column, OffsetDateTime.class))
                  : text.replaceFirst(" ", "T"));
      case Types.ARRAY -> array(row, column);
      default -> name.equals("json") || name.equals("jsonb") ? json(text) : text(text);
    };
  }

  /** SQLite types each value, not each column. */
  private JsonNode dynamic(@Nullable Object value) {
    if (value == null) {
      return NullNode.instance;
    }
    if (value instanceof byte[] bytes) {
      cut |= bytes.length > longest;
      byte[] shown = Arrays.copyOf(bytes, Math.min(bytes.length, longest));
      return Json.object()
          .put(
              bytes.length > longest ? "base64_prefix" : "base64",
              Base64.getEncoder().encodeToString(shown))
          .put("bytes", bytes.length);
    }
    if (value instanceof Double real) {
      return DoubleNode.valueOf(real);
    }
    return value instanceof Number whole
        ? LongNode.valueOf(whole.longValue())
        : text(value.toString());
  }

  private JsonNode text(String text) {
    if (text.length() <= longest) {
      return TextNode.valueOf(text);
    }
    cut = true;
    int end = Character.isLowSurrogate(text.charAt(longest)) ? longest - 1 : longest;
    int rest = text.codePointCount(end, text.length());
    return TextNode.valueOf(text.substring(0, end) + "... [" + rest + " more characters]");
  }

  private JsonNode number(String text) {
    try {
      return text.length() > LONGEST_NUMBER ? text(text) : new DecimalNode(new BigDecimal(text));
    } catch (NumberFormatException nanOrMoney) {
      return text(text);
    }
  }

  private JsonNode json(String text) {
    try {
      return Json.parse(text);
    } catch (JsonProcessingException invalid) {
      return text(text);
    }
  }

  private JsonNode array(ResultSet row, int column) throws SQLException {
    ArrayNode values = Json.object().arrayNode();
    try (ResultSet elements = row.getArray(column).getResultSet()) {
      while (elements.next()) {
        values.add(read(elements, 2));
      }
    }
    return values;
  }
}
