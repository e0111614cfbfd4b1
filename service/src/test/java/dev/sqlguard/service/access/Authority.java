package dev.sqlguard.service.access;

import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority for one test. All have one name, so only their keys tell them apart. */
public final class Authority {
  public final Path file;
  private final Path folder;
  private final KeyPair keys = keys("EC");

  public Authority(Path folder) throws Exception {
    this.folder = Files.createDirectories(folder);
    file = write("ca.pem", sign("authority", keys, true, 1));
  }

  /** A certificate for {@code name} and 127.0.0.1, with its key in PKCS #8. */
  public Tls.KeyPair issue(String name) throws Exception {
    return issue(name, 1);
  }

  public Tls.KeyPair issue(String name, int daysLeft) throws Exception {
    KeyPair own = keys("EC");
    PrivateKeyInfo key = PrivateKeyInfo.getInstance(own.getPrivate().getEncoded());
    return new Tls.KeyPair(
        write(name + ".crt", sign(name, own, false, daysLeft)),
        write(name + ".key", new PKCS8Generator(key, null).generate()));
  }

  /** With the key in PKCS #1, as cert-manager writes it. */
  public Tls.KeyPair issueRsa(String name) throws Exception {
    KeyPair own = keys("RSA");
    return new Tls.KeyPair(
        write(name + ".crt", sign(name, own, false, 1)), write(name + ".key", own.getPrivate()));
  }

  private static KeyPair keys(String algorithm) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(algorithm.equals("EC") ? 256 : 2048);
    return generator.generateKeyPair();
  }

  private X509CertificateHolder sign(String name, KeyPair own, boolean authority, int daysLeft)
      throws Exception {
    GeneralName[] names = {
      new GeneralName(GeneralName.dNSName, name),
      new GeneralName(GeneralName.iPAddress, "127.0.0.1")
    };
    return new JcaX509v3CertificateBuilder(
            new X500Name("CN=authority"),
            BigInteger.valueOf(System.nanoTime()).abs(),
            Date.from(Instant.now().minus(Duration.ofDays(2))),
            Date.from(Instant.now().plus(Duration.ofDays(daysLeft))),
            new X500Name("CN=" + name),
            own.getPublic())
        .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority))
        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
  }

  private Path write(String name, Object item) throws IOException {
    Path path = folder.resolve(name);
    try (Writer out = Files.newBufferedWriter(path);
        JcaPEMWriter pem = new JcaPEMWriter(out)) {
      pem.writeObject(item);
    }
    return path;
  }
}
