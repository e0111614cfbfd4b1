package dev.sqlguard.features.sql.shape;

import com.google.common.collect.Iterables;
import dev.sqlguard.features.catalog.Catalog;
import dev.sqlguard.features.lex.Dialect;
import dev.sqlguard.features.request.Binds;
import dev.sqlguard.features.request.Deadline;
import dev.sqlguard.features.sql.Shape;
import dev.sqlguard.features.sql.effect.Effects;
import dev.sqlguard.features.sql.parse.Parsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Analyses statements over a small schema. The binds are 5 and the array [1, 2]. */
final class Shop {
  static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, name text, email text UNIQUE, salary int, city text);
      CREATE TABLE orders (id int PRIMARY KEY, status text, total int, tenant_id int,
        customer_id int REFERENCES customers ON DELETE CASCADE);
      CREATE TABLE lines (order_id int REFERENCES orders ON DELETE CASCADE, n int, sku text, PRIMARY KEY (order_id, n));
      CREATE TRIGGER logged AFTER DELETE ON lines BEGIN INSERT INTO audit VALUES (old.n); END;
      CREATE VIEW contacts AS SELECT id, email AS c FROM customers;
      user_roles(user_id, role_id), tickets(ticketId, ownerTel)
      """;

  private static final Binds BINDS =
      new Binds(
          List.of(new Binds.Bind(List.of("5"), true), new Binds.Bind(List.of("1", "2"), true)),
          Map.of());

  private Shop() {}

  /** The shape of the last statement of {@code sql}, which may start with "dialect:". */
  static Shape shape(String sql) {
    int colon = sql.indexOf(": ");
    Dialect dialect = colon < 0 ? Dialect.POSTGRESQL : Dialect.named(sql.substring(0, colon));
    Catalog catalog = Catalog.of(SCHEMA, "");
    List<Shape> shapes = new ArrayList<>();
    for (Parsed parsed : Parsed.all(sql.substring(colon + 1), dialect, "sql", Deadline.NONE)) {
      shapes.add(Shapes.of(parsed, dialect, Effects.of(parsed.tokens(), dialect), catalog, BINDS));
      catalog = Iterables.getLast(shapes).after(catalog);
    }
    return Iterables.getLast(shapes);
  }

  static String text(OptionalLong bound) {
    return bound.isPresent() ? String.valueOf(bound.getAsLong()) : "any";
  }
}
