package dev.sqlguard.features.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
  private static final String DDL =
      """
      CREATE TABLE IF NOT EXISTS shop."Customers" (
        id int PRIMARY KEY,
        c7 varchar(20), -- national insurance number
        email text UNIQUE, -- the shop's inbox, not personal
        k text COMMENT 'API secret',
        key varchar(10),
        KEY by_email (email)
      );
      CREATE TABLE [dbo].[lines] (order_id int, n int, customer_id int, note text,
        CONSTRAINT pk PRIMARY KEY (order_id, n),
        FOREIGN KEY (customer_id) REFERENCES shop."Customers" (id) ON DELETE CASCADE)
      CREATE UNIQUE INDEX some ON lines (note) WHERE n > 0;
      CREATE UNIQUE INDEX computed ON lines (lower(note));
      COMMENT ON COLUMN lines.note IS 'PII';
      CREATE OR REPLACE VIEW mails AS SELECT email FROM "Customers";
      CREATE TRIGGER t AFTER DELETE ON lines FOR EACH ROW EXECUTE FUNCTION log_it();
      CREATE FUNCTION log_it() RETURNS trigger AS $$ BEGIN INSERT INTO audit VALUES (1); END; $$;
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders(id, total), customers(id, email)",
        "orders (id int pk, total numeric(10,2)); customers (id -> people.id, email text [PII])",
        "shop.orders(id, total)\nshop.customers(id, email) -- holds personal data",
        "orders: id, total\ncustomers: id, email",
        "orders: id, total; customers: id, email",
        "orders: id, total | customers: id, email",
        "- orders: id, total\n- customers: id, email",
        "- orders(id, total)\n- customers(id, email)",
        "Tables: orders(id, total) and customers(id, email).",
        "Table: orders\nColumns: id, total\n\nTable: customers\nColumns: id, email",
        "Table orders has columns id, total. Table customers has columns id, email.",
        "orders:\n  - id\n  - total: numeric\ncustomers:\n  - id (int)\n  - email",
        "## orders\n- id\n- total\n## customers\n- id\n- email",
        "Table orders {\n id int [pk]\n total int\n}\nTable customers {\n id int\n email text\n}",
        "{\"orders\": [\"id\", \"total\"], \"customers\": {\"id\": \"int\", \"email\": \"text\"}}",
        "[{\"name\": \"orders\", \"columns\": [\"id\", \"total\"]}, {\"name\": \"customers\", \"columns\": [{\"name\": \"id\"}, {\"name\": \"email\"}]}]",
        "orders.id, orders.total, customers.id, customers.email",
        "CREATE TABLE `orders` (`id` int, `total` int) ENGINE=InnoDB; customers(id, email)",
        "```sql\ncreate table orders (id int, total int)\ncreate table customers (id int, email text)\n```"
      })
  void readsTheWaysThatPeopleListTables(String schema) {
    Catalog catalog = Catalog.of(schema, "");

    assertThat(catalog.tableNames()).containsExactly("orders", "customers");
    assertThat(columns(catalog, "ORDERS")).containsExactly("id", "total");
    assertThat(columns(catalog, "customers")).containsExactly("id", "email");
  }

  @Test
  void knowsWhenColumnsAreLeftOut() {
    Catalog catalog = Catalog.of("orders, customers(id, ...), items(id)", "");

    assertThat(catalog.tableNames())
        .filteredOn(name -> catalog.table(name).orElseThrow().rest().isPresent())
        .containsExactly("orders", "customers");
  }

  @Test
  void readsKeysCascadesViewsAndTriggers() {
    Catalog catalog = Catalog.of(DDL, "");
    Table lines = catalog.table("lines").orElseThrow();

    assertThat(columns(catalog, "customers")).containsExactly("id", "c7", "email", "k", "key");
    assertThat(catalog.table("customers").orElseThrow().keys())
        .containsExactlyInAnyOrder(List.of("id"), List.of("email"));
    assertThat(lines.keys()).containsExactly(List.of("order_id", "n"));
    assertThat(lines.foreignKeys())
        .containsExactly(
            new Table.ForeignKey(List.of("customer_id"), "Customers", true, false, true));
    assertThat(lines.triggers())
        .extracting(Table.Trigger::events)
        .containsExactly(Set.of("delete"));
    assertThat(catalog.table("mails").orElseThrow().viewSql())
        .isEqualTo("SELECT email FROM \"Customers\"");
  }

  @ParameterizedTest
  @CsvSource({
    "shipAddress, PERSONAL",
    "ship_addr, PERSONAL",
    "street_addr, PERSONAL",
    "Pan, PERSONAL",
    "disarm_pin, SECRET",
    "safe_pin, SECRET",
    "PUK, SECRET",
    "content_key, SECRET",
    "keypad_code, SECRET"
  })
  void ratesTerseNames(String column, Sensitivity expected) {
    assertThat(Catalog.of("members(id, " + column + ")", "").sensitivity("members", column))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "customers, c7, PERSONAL",
    "customers, email, NONE",
    "customers, k, SECRET",
    "lines, note, PERSONAL",
    "lines, n, NONE"
  })
  void readsComments(String table, String column, Sensitivity expected) {
    assertThat(Catalog.of(DDL, "").sensitivity(table, column)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      PERSONAL | drv.mob dnr.eml wrkr.ni_no tblHome.ownerTel trainers.hourly_pay Child.allergyNotes members.last_ip
      PERSONAL | users.dateofbirth users.HOMEPHONE staff.salary patients.has_allergy orders.shipping_address .email
      PERSONAL | pet_owners.address suppliers.contact_email customers.address_line1 riders.lat people.tax_id
      SECRET   | usr.pw users.password_hash api_keys.key sessions.token apps.clientSecret locks.door_pin
      maybe    | suppliers.email pings.lat users.email_hash users.* users.postcode
      NONE     | customers.name customers.id warehouses.address products.weight pets.birth_date stores.phone
      NONE     | users.email_verified runs.token_count runs.input_tokens users.password_changed_at users.is_mobile
      NONE     | customers.address_id cards.card_last4 servers.ip_address jobs.max_salary .avg_salary banks.teller
      NONE     | users.phone_type settings.key customers.city mails.email_template products.* users.public_key
      """)
  void ratesNames(String expected, String names) {
    for (String name : Splitter.on(' ').split(names)) {
      assertThat(rating("", name)).as(name).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      crm holds personal data                        | crm.*           | PERSONAL
      crm holds personal data                        | crm.id          | NONE
      crm holds personal data                        | crm.address     | PERSONAL
      crm holds personal data                        | orders.*        | NONE
      crm holds no personal data                     | crm.*           | NONE
      PII: crm, f9                                   | t.f9            | PERSONAL
      env_vars.value holds customers' secrets        | env_vars.value  | SECRET
      c7 is the national insurance number            | t.c7            | PERSONAL
      crm contains PII, but orders is public         | orders.*        | NONE
      Every row is synthetic; no real people         | users.email     | maybe
      A copy of real data, nothing masked            | users.email     | PERSONAL
      """)
  void readsNotes(String notes, String name, String expected) {
    assertThat(rating(notes, name)).isEqualTo(expected);
  }

  @Property(tries = 3000, seed = "7")
  void acceptsAnyText(@ForAll("oddText") String text) {
    Catalog catalog = Catalog.of(text, text);

    assertThat(catalog.tableNames()).allMatch(name -> catalog.table(name).isPresent());
  }

  @Provide
  Arbitrary<String> oddText() {
    String pieces =
        "create table,create view,alter table,add,create unique index,create trigger,comment on column,on,as,is,"
            + "references,primary key,t,a,t.a,(,),[,],{,},:,;,|,-,->,',\",'',\"\",--,/*,\n,.,Table,columns,PII,holds,#,*";
    List<String> all = new ArrayList<>(Splitter.on(',').splitToList(pieces));
    all.add(",");
    return Arbitraries.of(all).list().ofMaxSize(14).map(parts -> String.join(" ", parts));
  }

  private static String rating(String notes, String name) {
    int dot = name.indexOf('.');
    Rating rating = Catalog.of("", notes).rating(name.substring(0, dot), name.substring(dot + 1));
    return rating.sensitive() && !rating.sure() ? "maybe" : rating.sensitivity().name();
  }

  private static List<String> columns(Catalog catalog, String table) {
    return catalog.table(table).orElseThrow().columns().stream().map(Table.Column::name).toList();
  }
}
