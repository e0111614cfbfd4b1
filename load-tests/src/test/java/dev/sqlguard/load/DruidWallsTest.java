package dev.sqlguard.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.load.requests.Sql;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DruidWallsTest {
  private final DruidWalls walls = new DruidWalls();

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void tellsWhatItParsedFromWhatItDidNot(Dialect dialect) {
    assertThat(walls.check(new Sql("SELECT a FROM t JOIN u ON t.id = u.id", dialect))).isTrue();
    assertThat(walls.check(new Sql("SELECT a FROM t WHERE (", dialect))).isFalse();
  }
}
