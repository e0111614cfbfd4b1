package dev.sqlguard.service;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLConnection;
import java.util.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final String TESTS =
      ArchitectureTest.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains(TESTS))
          .importPackages(
              "dev.sqlguard.features", "dev.sqlguard.inference", "dev.sqlguard.service");

  @ParameterizedTest
  @CsvSource({
    "features, inference",
    "features, service",
    "inference, service",
    "service.rules, service.guard",
    "service.guard, service.grpc",
    "service.grpc, service.cli",
  })
  void importsRunOneWay(String lower, String higher) {
    noClasses()
        .that()
        .resideInAPackage("dev.sqlguard." + lower + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.sqlguard." + higher + "..")
        .check(PRODUCT);
  }

  @Test
  void servicePackagesHaveNoCycle() {
    slices().matching("dev.sqlguard.service.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "net.sf.jsqlparser, features.sql",
    "ai.djl, inference",
    "io.github.resilience4j, service.guard",
    "io.opentelemetry, service.telemetry",
    "org.bouncycastle, service.access",
    "picocli, service",
    "io.grpc, service",
  })
  void aLibraryStaysInItsPackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sqlguard." + home + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(PRODUCT);
  }

  /** Reading its own word lists from the class path is all that it may do. */
  @Test
  void featuresHasNoInputOutputOrThreads() {
    noClasses()
        .that()
        .resideInAPackage("dev.sqlguard.features..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "java.nio.file..",
                    "java.nio.channels..",
                    "java.net.http..",
                    "java.sql..",
                    "org.slf4j..")
                .or(
                    belongToAnyOf(
                        File.class,
                        FileInputStream.class,
                        FileOutputStream.class,
                        FileReader.class,
                        FileWriter.class,
                        RandomAccessFile.class,
                        Socket.class,
                        URLConnection.class,
                        InetAddress.class,
                        ProcessBuilder.class,
                        Thread.class,
                        Timer.class,
                        Executor.class,
                        Executors.class,
                        ExecutorService.class,
                        ForkJoinPool.class,
                        CompletableFuture.class)))
        .check(PRODUCT);
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(
        PRODUCT.that(resideInAnyPackage("dev.sqlguard.features..")));
  }
}
