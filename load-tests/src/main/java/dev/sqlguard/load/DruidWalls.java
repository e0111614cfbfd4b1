package dev.sqlguard.load;

import com.alibaba.druid.wall.WallProvider;
import com.alibaba.druid.wall.spi.MySqlWallProvider;
import com.alibaba.druid.wall.spi.PGWallProvider;
import com.alibaba.druid.wall.spi.SQLServerWallProvider;
import com.alibaba.druid.wall.spi.SQLiteWallProvider;
import com.google.common.collect.Maps;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.load.requests.Sql;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;

/** What Druid's WallFilter asks of each statement, with its statement caches off. */
final class DruidWalls {
  private final Map<Dialect, WallProvider> byDialect =
      Maps.toMap(EnumSet.allOf(Dialect.class), DruidWalls::wall);

  /** Checks a text, and returns whether Druid could parse it. */
  boolean check(Sql sql) {
    WallProvider wall = Objects.requireNonNull(byDialect.get(sql.dialect()));
    try {
      return !wall.check(sql.text()).isSyntaxError();
    } catch (RuntimeException | StackOverflowError unsupported) {
      return false;
    }
  }

  // It has no provider for Snowflake or BigQuery.
  private static WallProvider wall(Dialect dialect) {
    WallProvider wall =
        switch (dialect) {
          case POSTGRESQL, SNOWFLAKE -> new PGWallProvider();
          case SQLITE -> new SQLiteWallProvider();
          case SQLSERVER -> new SQLServerWallProvider();
          case MYSQL, BIGQUERY, UNKNOWN -> new MySqlWallProvider();
        };
    wall.setWhiteListEnable(false);
    wall.setBlackListEnable(false);
    return wall;
  }
}
