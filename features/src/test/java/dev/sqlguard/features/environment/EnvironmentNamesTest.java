package dev.sqlguard.features.environment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PRD | production
          live | production
          prod-eu | production
          prod read replica | production
          read replica of production | production
          analytics replica (production data) | production
          production (not staging) | production
          production restored from backup | production
          production, do not test here | production
          dev/prod | production
          lab (production) | production
          pre-prod | staging
          Pre-Production | staging
          non-production | non-production
          not prod | non-production
          staging (copy of prod) | staging
          staging copy of production | staging
          staging with production data | staging
          prod-like staging | staging
          staging replica | staging
          copy of production | copy
          prod copy | copy
          restored backup | copy
          uat | uat
          sit | test
          preview-pr-12 | preview
          local | local
          eu-west-1 | unknown
          reporting | unknown
          """)
  void readsLabels(String label, String name) {
    assertThat(EnvironmentNames.ofLabel(label).orElse("unknown")).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prod | production
          shop_prod | production
          SHOPPROD | production
          proddb | production
          ci_prod | production
          hire_live | production
          rx-prd-01 | production
          prod_test_results | production
          /var/lib/app/production.db | production
          postgres://test@db.prod.internal/shop | production
          prod_copy | copy
          copy_of_prod | copy
          shop_preprod | staging
          shop_pre_prod | staging
          alerts_nonprod | non-production
          shop_prodcopy_test | test
          PharmaUAT | uat
          dev.sqlite3 | dev
          shop_pr_12 | preview
          products | unknown
          live_events | unknown
          contest | unknown
          practice.db | unknown
          training_records | unknown
          """)
  void readsDatabaseNames(String database, String name) {
    assertThat(EnvironmentNames.ofDatabase(database).orElse("unknown")).isEqualTo(name);
  }
}
