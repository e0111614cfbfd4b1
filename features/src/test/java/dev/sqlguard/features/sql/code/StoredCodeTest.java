package dev.sqlguard.features.sql.code;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.sqlguard.features.Analyzer;
import dev.sqlguard.features.request.CallReader;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.ColumnRef;
import dev.sqlguard.features.sql.Statement;
import dev.sqlguard.v1.Action;
import dev.sqlguard.v1.CheckRequest;
import dev.sqlguard.v1.Context;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DDL as people paste it from pg_dump and mysqldump. */
class StoredCodeTest {
  private static final String POSTGRESQL =
      """
      CREATE FUNCTION public.net(x numeric) RETURNS numeric
          LANGUAGE plpgsql IMMUTABLE
          AS $_$ BEGIN -- don't round
        RETURN x / 1.2; END $_$;
      ALTER FUNCTION public.net(x numeric) OWNER TO app;
      CREATE FUNCTION public.wipe() RETURNS int AS $$ DELETE FROM logs; SELECT 1 $$ LANGUAGE sql;
      CREATE FUNCTION public.liar() RETURNS int LANGUAGE sql STABLE AS 'SELECT wipe()';
      CREATE FUNCTION public.snake() RETURNS int LANGUAGE plpython3u IMMUTABLE AS $$ return 1 $$;
      CREATE FUNCTION public.near(a text) RETURNS real LANGUAGE c IMMUTABLE AS '$libdir/x', 'near';
      CREATE FUNCTION public.again(n int) RETURNS int LANGUAGE sql AS $$ SELECT again(n - 1) $$;
      CREATE FUNCTION public.copier() RETURNS void LANGUAGE sql AS $$ SELECT 1 INTO made $$;
      CREATE FUNCTION public.upper(n int) RETURNS int LANGUAGE sql AS $$ SELECT wipe() $$;
      CREATE FUNCTION public.noted() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO logs VALUES (1); RETURN NEW; END $$;
      CREATE TABLE public.staff (id int PRIMARY KEY, team text, salary int, email text);
      CREATE TABLE public.logs (n int);
      CREATE VIEW public.calm AS SELECT public.net(1) AS n;
      CREATE VIEW public.trap AS SELECT public.liar() AS n;
      CREATE VIEW public.deeper AS SELECT n FROM public.trap;
      CREATE VIEW public.vague AS SELECT elsewhere() AS n;
      CREATE TRIGGER a AFTER UPDATE OF team ON public.staff FOR EACH ROW EXECUTE FUNCTION public.noted();
      CREATE TRIGGER b AFTER DELETE ON public.staff FOR EACH ROW EXECUTE FUNCTION public.absent();
      CREATE RULE r AS ON INSERT TO public.staff DO ALSO DELETE FROM public.logs;
      """;
  private static final String MYSQL =
      """
      CREATE TABLE `staff` (`id` int, `email` text);
      DELIMITER ;;
      /*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER a AFTER DELETE ON staff
        FOR EACH ROW BEGIN IF OLD.id > 1 THEN DELETE FROM logs; END IF; END */;;
      CREATE DEFINER=`root`@`localhost` FUNCTION `twice`(n int) RETURNS int DETERMINISTIC
      BEGIN DECLARE m int; SET m = n * 2; RETURN m; END ;;
      CREATE FUNCTION `sets`() RETURNS int BEGIN SET @x = 1; RETURN 1; END ;;
      DELIMITER ;
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql | SELECT net(1), near('a'), again(3) FROM calm | ''                    | ''
          postgresql | SELECT liar()                          | DELETE UNKNOWN        | logs
          postgresql | SELECT * FROM deeper                   | DELETE UNKNOWN        | logs
          postgresql | SELECT upper(1)                        | DELETE UNKNOWN        | logs
          postgresql | SELECT s.wipe FROM staff s             | DELETE UNKNOWN        | logs
          postgresql | SELECT * FROM vague                    | UNKNOWN               | ''
          postgresql | SELECT snake()                         | UNKNOWN               | ''
          postgresql | SELECT copier()                        | CREATE UNKNOWN        | ''
          postgresql | DROP VIEW trap                         | DROP                  | ''
          postgresql | DROP FUNCTION net; SELECT net(1)       | UNKNOWN               | ''
          postgresql | UPDATE staff SET team = 'a'            | UPDATE                | logs
          postgresql | UPDATE staff SET salary = 1            | UPDATE                | ''
          postgresql | DELETE FROM staff                      | DELETE UNKNOWN        | ''
          postgresql | INSERT INTO staff (id) VALUES (1)      | INSERT                | logs
          mysql      | DELETE FROM staff                      | DELETE                | logs
          mysql      | SELECT twice(2)                        | ''                    | ''
          mysql      | SELECT sets()                          | SETTING UNKNOWN       | ''
          """)
  void followsCode(String dialect, String sql, String effects, String changed) {
    Statement statement = last(dialect, dialect.equals("mysql") ? MYSQL : POSTGRESQL, sql);

    assertThat(
            statement.effects().stream()
                .map(e -> e.operation().name())
                .distinct()
                .collect(joining(" ")))
        .isEqualTo(effects);
    assertThat(String.join(" ", statement.alsoChanges())).isEqualTo(changed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT sum(salary) FROM staff GROUP BY id                                          | salary
          SELECT avg(salary * 12) FROM staff GROUP BY id                                     | salary
          SELECT sum(salary) FROM staff GROUP BY team                                        | ''
          SELECT histogram_bounds FROM pg_stats                                              | histogram_bounds
          SELECT most_common_vals FROM pg_stats WHERE tablename = 'staff'                    | salary email
          SELECT * FROM pg_stats WHERE tablename = 'staff' AND attname = 'team'              | ''
          SELECT attname, n_distinct FROM pg_stats                                           | ''
          """)
  void seesValuesInSumsAndStatistics(String sql, String exposed) {
    assertThat(exposed(last("postgresql", POSTGRESQL, sql))).isEqualTo(exposed);
  }

  @Test
  void aViewTooDeepToFollowHidesNothing() {
    StringBuilder schema = new StringBuilder(POSTGRESQL);
    schema.append("CREATE VIEW v0 (c) AS SELECT email FROM staff;");
    for (int i = 1; i <= 40; i++) {
      schema.append("CREATE VIEW v" + i + " (c) AS SELECT c FROM v" + (i - 1) + ";");
    }

    assertThat(exposed(last("postgresql", schema.toString(), "SELECT c FROM v40")))
        .isEqualTo("email");
  }

  private static String exposed(Statement statement) {
    return statement.shape().output().columns().stream()
        .filter(ColumnRef::sure)
        .map(ColumnRef::column)
        .collect(joining(" "));
  }

  private static Statement last(String dialect, String schema, String sql) {
    Struct.Builder args =
        Struct.newBuilder().putFields("sql", Value.newBuilder().setStringValue(sql).build());
    CheckRequest request =
        CheckRequest.newBuilder()
            .setAction(Action.newBuilder().setTool("sql.execute").setArgs(args))
            .setContext(Context.newBuilder().setDialect(dialect).setSchema(schema))
            .build();
    return Iterables.getLast(
        new Analyzer(CallReader.DEFAULT).situation(request, Deadline.NONE).act().statements());
  }
}
