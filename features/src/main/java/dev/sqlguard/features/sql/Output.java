package dev.sqlguard.features.sql;

import java.util.List;
import java.util.OptionalLong;

/**
 * The rows that a statement returns, exports, or copies into another table.
 *
 * @param columns the columns whose values can be read from those rows; not those only counted,
 *     summed, averaged or filtered on
 * @param maxRows a proved bound on the rows; empty when there is none
 * @param maxRecords a proved bound on the source rows whose values come out, which exceeds {@code
 *     maxRows} when one row packs many, as with {@code string_agg}
 * @param likelyFew no proof, but equality on a name, id or the like picks out a few records
 * @param limited the outermost query has LIMIT, TOP or FETCH
 * @param aggregated every column is an aggregate or a grouping key, none packs values, and the rows
 *     do not list values that are surely personal or secret, as {@code GROUP BY email} would
 * @param star the outermost select list has {@code *}
 * @param maxSensitiveRecords {@code maxRecords} for the personal and secret columns alone
 */
public record Output(
    List<ColumnRef> columns,
    OptionalLong maxRows,
    OptionalLong maxRecords,
    boolean likelyFew,
    boolean limited,
    boolean aggregated,
    boolean star,
    OptionalLong maxSensitiveRecords) {
  public static final Output NONE =
      new Output(
          List.of(),
          OptionalLong.of(0),
          OptionalLong.of(0),
          false,
          false,
          false,
          false,
          OptionalLong.of(0));
}
